# Seeded edits through `optimize_inlined` give a result or an exception, and never a crash.
# tiers: interp jit
using Random

struct Vandal{Seed} <: Overlay end

function optimize_inlined(::Vandal{Seed}, ir) where {Seed}
    nameof(ir) === :victim || return ir
    rng = Xoshiro(Seed)
    for _ in 1:rand(rng, 1:2)
        v = rand(rng, keys(ir))
        expr, other = ir[v].expr, rand(rng, Any[keys(ir); arguments(ir); 0; -1; 1 << 40; 2.5; nothing; "text"; Int])
        choice = rand(rng, 1:5)
        choice == 1 && delete!(ir, v)
        choice == 2 && replace!(ir, v => other)
        choice == 3 && splitblock!(ir, v)
        choice > 3 && expr isa Expr && (expr.args[rand(rng, eachindex(expr.args))] = other; ir[v] = expr)
    end
    return ir
end

mutable struct Box
    item::Union{Int,Float64}
end

# It has no loop, which an edit could make endless.
@noinline function victim(v, box, name)
    box.item = v[1] > 0 ? v[2] * box.item : length(name)
    v[end] = box.item + 1
    return (v[1], box.item, name)
end

outcomes = map(1:150) do seed
    try
        @with Vandal{seed}() victim([1.0, 2.0], Box(3), "ab")
        :result
    catch problem
        problem isa InvalidIRError ? :refused : :threw
    end
end
println(sort(unique(outcomes)))
