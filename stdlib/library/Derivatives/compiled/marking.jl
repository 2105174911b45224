# The overlay under which code is inlined before it is differentiated.
#
# Inlining would dissolve a call that has a rule. This overlay routes each such call through a marker that is never
# inlined. A marker does what its call does, since it stays in the code on the way to a `throw`.

import Overlays: Block, transform, allow_transform, in_program
import Tagging: is_scalar, ScalarMove

struct Marking <: Overlay end

# The markers: for a call with partial derivatives, for one with an `rrule`, and for one that can't be looked into.
@noinline scalar_call(f, args...) = f(args...)
@noinline ruled_call(f, args...) = rrule(f, args...)[1]
@noinline opaque_call(culprit, call) = out_of_line(call)

as_scalar(o::Marking, f, args...; kw...) = isempty(kw) ? scalar_call(f, args...) : as_opaque(o, f, args...; kw...)
as_ruled(o::Marking, f, args...; kw...) = isempty(kw) ? ruled_call(f, args...) : as_opaque(o, f, args...; kw...)
as_opaque(::Marking, f, args...; kw...) = opaque_call(f, () -> f(args...; kw...))
as_without(::Marking, body, args...) = opaque_call(Symbol("@without"), () -> body(args...))
as_tracked(::Marking, ::typeof(is_tracked), args...) = holds_floats(typeof(args))

# These are one instruction on machine numbers, which is differentiated as it stands.
const Instruction = Union{typeof(+),typeof(-),typeof(*),typeof(/),typeof(<),typeof(<=),typeof(>),typeof(>=),typeof(==),typeof(!=)}

intercept_call(::Marking, call, kind) = marker_for(type_parameters(call), kind)

function marker_for(call::Tuple, kind::Symbol)
    F, types = call[1], tuple_tail(call)
    F <: typeof(is_tracked) && return as_tracked
    F <: Union{typeof(derivative),typeof(value_and_gradient),typeof(pullback)} && return as_opaque
    # Only the tape knows whether the floats that these check are being differentiated.
    F <: Union{typeof(Base.untracked),typeof(LinearAlgebra.check_untracked)} && return as_opaque
    has_scalar_rule(call) && return as_scalar
    has_rrule(call) && return as_ruled
    kind === :program && return as_opaque
    kind === :library && may_hold_floats(types) || return nothing
    F <: Instruction && Tuple{types...} <: Tuple{Vararg{Union{IEEEFloat,Int}}} && return nothing
    return all(is_scalar, types) && !(F <: ScalarMove) ? as_scalar : :enter
end

allow_transform(::Marking, m::Module) = in_program(m)

function transform(::Marking, ir)
    for (v, st) in ir
        isexpr(st.expr, :without) && (ir[v] = hookcall(as_without, st.expr.args...))
    end
    return ir
end

marked_code(call::Tuple) = @with Marking() inlined_code(Tuple{call...})
