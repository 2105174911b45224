# Rules that give the pullback of a whole call, with the names that ChainRules has for them.

export NoTangent, ZeroTangent, @thunk, unthunk

"""
A method `Derivatives.rrule(::typeof(f), args...)` takes the place of the body of `f` in reverse mode.
It returns `(y, back)`, where `back(dy)` is a tuple with a tangent for `f` and one for each argument.
It gets copies of the arguments, and must not change them.
"""
function rrule end

abstract type AbstractZero end

"The tangent of what has no derivative. `nothing` means the same."
struct NoTangent <: AbstractZero end

"The tangent of what the result doesn't depend on."
struct ZeroTangent <: AbstractZero end

struct Thunk{F}
    compute::F
end

"`@thunk code` is a tangent that is only computed if it is needed."
macro thunk(code)
    return :(Thunk(() -> $(esc(code))))
end

"`unthunk(x)` computes a `@thunk`, and leaves any other tangent as it is."
unthunk(x) = x
unthunk(thunk::Thunk) = thunk.compute()

has_rrule(types::Tuple) = dispatches(Tuple{typeof(rrule),types...})

# What the reverse pass needs of a call that ran by its rule.
mutable struct RuleStep
    const f::Any
    const back::Any
    # The layouts of the function with its arguments, and of the result.
    const inputs::Tuple
    const output::Any
end

# The pullback may keep the arguments and the result, and the program may change them later. So neither shares any.
function run_rule(call::Tuple, keywords::NamedTuple)
    copies = map(snapshot, call)
    answer = rrule(copies...; keywords...)
    answer isa Tuple{Any,Any} || throw(ArgumentError("the `rrule` for `$(call[1])` must return a result and a pullback"))
    is_intact(x, twin) = !(x isa Array{<:IEEEFloat}) || is_unchanged(x, twin)
    is_own_rule(call[1]) || all(map(is_intact, call, copies)) ||
        throw(ArgumentError("the `rrule` for `$(call[1])` changed an argument, which a rule must not do"))
    return snapshot(answer[1]), answer[2]
end

is_own_rule(f) = false

function pull_back!(slopes, step::RuleStep, dy)
    tangents = step.back(dy)
    tangents isa Tuple && length(tangents) == length(step.inputs) ||
        throw(ArgumentError("the pullback of `$(step.f)` must return a tuple of $(length(step.inputs)) tangents, " *
                            "one for the function and one for each argument"))
    foreach((x, dx) -> add_tangent!(slopes, x, dx), step.inputs, tangents)
end
