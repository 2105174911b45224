# The everyday names of the package Mixtape. A context is an overlay whose hooks get statements as plain expressions.

import Overlays
import Overlays: IR, Variable, Overlay, show_after_inference, show_after_optimization, debug, allow_transform

export CompilationContext, NoContext, call, postwalk, @load_call_interface, @load_abi

"The supertype of contexts. One adds methods to `Mixtape.allow`, `Mixtape.transform` and `Mixtape.optimize!`."
abstract type CompilationContext <: Overlay end

"A context that changes nothing."
struct NoContext <: CompilationContext end

"`allow(context, m::Module)` and `allow(context, f, argtypes...)` pick the methods that the hooks get. By default none."
allow(::CompilationContext, subject, argtypes...) = false

"`transform(context, b)` gets a `Builder` for the lowered code of an allowed method, and returns it."
transform(::CompilationContext, b) = b

"`optimize!(context, b)` gets a `Builder` for the typed code of a method in an allowed module, and returns it."
optimize!(::CompilationContext, b) = b

"It iterates over `(variable, expression)` pairs. `b[v] = x` and `replace!(b, v, x)` change a statement."
struct Builder
    ir::IR
end

Builder(b::Builder) = b

"`finish(b)` is the IR that a `Builder` has edited."
finish(b::Builder) = b.ir
finish(ir::IR) = ir

function Base.iterate(b::Builder, state...)
    next = iterate(b.ir, state...)
    return next === nothing ? nothing : ((next[1][1], next[1][2].expr), next[2])
end

Base.length(b::Builder) = length(b.ir)
Base.getindex(b::Builder, v::Variable) = b.ir[v].expr
Base.setindex!(b::Builder, x, v::Variable) = (b.ir[v] = x; b)
Base.replace!(b::Builder, v::Variable, x) = setindex!(b, x, v)
Base.insert!(b::Builder, v::Variable, x) = insert!(b.ir, v, x)
Base.pushfirst!(b::Builder, x) = pushfirst!(b.ir, x)
Base.delete!(b::Builder, v::Variable) = (delete!(b.ir, v); b)
Base.show(io::IO, b::Builder) = show(io, b.ir)

"`postwalk(f, code)` replaces each part of an expression by `f` of it, the innermost first."
postwalk(f, code) = f(code isa Expr ? Expr(code.head, (postwalk(f, part) for part in code.args)...) : code)

Overlays.allow_transform(context::CompilationContext, subject, argtypes...) = allow(context, subject, argtypes...)
Overlays.transform(context::CompilationContext, ir) = finish(transform(context, Builder(ir)))

function Overlays.optimize(context::CompilationContext, ir)
    return allow_transform(context, parentmodule(ir)) ? finish(optimize!(context, Builder(ir))) : ir
end

"`jit(context, f, Tuple{types...})` and `jit(f, Tuple{types...}; ctx)` compile `f` under a context, and return a function."
jit(context::Overlay, f, types) = Overlays.jit(context, f, types)
jit(f, types; ctx::Overlay = NoContext()) = Overlays.jit(ctx, f, types)

"`call(context, f, args...)` and `call(f, args...; ctx)` make a call under a context."
call(context::Overlay, f, args...) = @with context f(args...)
call(f, args...; ctx::Overlay = NoContext()) = call(ctx, f, args...)

"`@load_call_interface()` makes `call` visible where it stands."
macro load_call_interface()
    return Expr(:toplevel, :(import Mixtape: call))
end

"Another name for `@load_call_interface`."
macro load_abi()
    return Expr(:toplevel, :(import Mixtape: call))
end
