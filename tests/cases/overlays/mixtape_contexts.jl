# A Mixtape context edits statements as expressions, in the modules that it allows.
using Mixtape
import Mixtape: CompilationContext, transform, allow

module Dice
one_roll() = rand()
two_rolls() = rand() + one_roll()
end

struct Loaded <: CompilationContext end
allow(::Loaded, m::Module) = m === Dice

function transform(::Loaded, b)
    for (v, st) in b
        replace!(b, v, postwalk(e -> Meta.isexpr(e, :call) && e.args[1] == Base.rand ? 4 : e, st))
    end
    return b
end

Mixtape.@load_call_interface()
println(call(Loaded(), Dice.two_rolls), " ", call(Dice.one_roll; ctx = Loaded()), " ", Mixtape.jit(Loaded(), Dice.two_rolls, Tuple{})())
println(call(Loaded(), () -> rand()) < 1)
