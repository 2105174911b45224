# Choosing what runs the code.

export Compile, Interpret, current_tier, @optlevel

"`current_tier()` is `:interp` or `:jit`, whichever runs the code that calls it."
function current_tier end

"`Compile()` is an overlay under which each method becomes machine code at its first call."
struct Compile <: Overlay end

tier(::Compile) = :jit

"`Interpret()` is an overlay under which all code stays in the interpreter."
struct Interpret <: Overlay end

tier(::Interpret) = :interp

"`@optlevel 0` keeps the methods of its module from being compiled because they are hot. Any higher level allows it."
macro optlevel(level)
    return :(set_optlevel($__module__, $(esc(level))))
end
