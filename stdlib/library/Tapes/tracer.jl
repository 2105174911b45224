# The overlay that records a tape. Each value that a primitive makes travels in a wrapper that names its operation.

using Overlays
import Overlays: overdub, wrapper_type, intercept_primitive, intercept_call, in_program
import Tagging: WrappingOverlay, Wrapper, plain, on_plain, gather, spread, read_global, wrote_global, unwrapped

export trace

# Calls of the type `Whole` are recorded like primitives. With `WholeArrays`, so are the library's calls on arrays.
struct Tracer{Whole,WholeArrays} <: WrappingOverlay
    operations::Vector{Operation}
    conditions::Vector{Operation}
end

struct Traced{T} <: Wrapper{T,Tracer}
    value::T
    source::Operation
end

plain(::Type{Tracer}, x::Traced) = getfield(x, :value)

wrapper_type(::Tracer) = Wrapper{<:Any,Tracer}

"""
`value, tape = trace(f, args...; primitives = ())` makes the call, and records the primitive calls that run.
Each function in `primitives` is recorded as one call too, and with `whole_arrays = true` each of the library's calls on arrays.
A replay checks the branches that depend on the sizes of arrays, and with `guards = true` all of them.
"""
function trace(f, args...; primitives = (), guards::Bool = false, whole_arrays::Bool = false)
    refuse_nesting()
    o = Tracer{Union{map(argument_type, Tuple(primitives))...},whole_arrays}(Operation[], Operation[])
    inputs = Input[Input(id, args[id]) for id in 1:length(args)]
    append!(o.operations, inputs)
    traced = ntuple(id -> traced_value(args[id], inputs[id]), length(args))
    result = overdub(o, f, traced...)
    last = operation!(o.operations, result)
    return plain(Tracer, result), Tape(o.operations, inputs, last, guards_for(o.operations, o.conditions, guards))
end

@primitive refuse_nesting() = nothing
refuse_nesting(::Tracer, ::typeof(refuse_nesting)) = throw(ArgumentError("`trace` cannot be called in code that is being traced"))

function intercept_primitive(::Tracer, call, kind)
    F = type_parameters(call)[1]
    F <: Union{typeof(invoke),typeof(invokelatest)} && return nothing
    F === typeof(refuse_nesting) && return refuse_nesting
    call === Tuple{typeof(unwrapped),Traced{Bool}} && return tested
    return F <: Union{typeof(unwrapped),typeof(return_type)} || kind === :missing ? unrecorded : record
end

function intercept_call(::Tracer{<:Any,true}, call, kind)
    F, types = type_parameters(call)[1], tuple_tail(type_parameters(call))
    is_library = F <: Function && !in_program(parentmodule(F))
    return is_library && any(T -> T <: Union{Array,SubArray,Broadcasted} || T <: AbstractMatrix, types) ? record : nothing
end

function tested(o::Tracer, ::typeof(unwrapped), condition::Traced{Bool})
    push!(o.conditions, getfield(condition, :source))
    return plain(Tracer, condition)
end

overdub(o::Tracer{Whole}, f::F, args...; kw...) where {Whole,F<:Whole} = record(o, f, args...; kw...)

unrecorded(::Tracer, f, args...; kw...) = on_plain(Tracer, f, args, values(kw))

function record(o::Tracer, f, args...; kw...)
    result = on_plain(Tracer, f, args, values(kw))
    # A callee that was made on the tape is an argument of its call.
    f isa Traced && return recorded!(o.operations, call_made, (f, args...), values(kw), result)
    return recorded!(o.operations, f, args, values(kw), result)
end

call_made(f, args...; kw...) = f(args...; kw...)

const NO_KEYWORDS = Pair{Symbol,Operation}[]

function recorded!(operations::Vector{Operation}, f, args::Tuple, kw::NamedTuple, result)
    operands = Operation[]
    for i in 1:nfields(args)
        push!(operands, operation!(operations, getfield(args, i)))
    end
    keywords = nfields(kw) == 0 ? NO_KEYWORDS : Pair{Symbol,Operation}[name => operation!(operations, x) for (name, x) in pairs(kw)]
    call = new_struct(Call, length(operations) + 1, f, operands, keywords, result)
    push!(operations, call)
    return traced_value(result, call)
end

operation!(::Vector{Operation}, x::Traced) = getfield(x, :source)
operation!(operations::Vector{Operation}, x) = push!(operations, new_struct(Constant, length(operations) + 1, x))[end]

# A value whose type says all about it needs no wrapper, since the recorded path is that for these types.
traced_value(x::T, source::Operation) where {T} = isbits(x) && sizeof(T) == 0 ? x : new_struct(Traced{T}, x, source)
traced_value(x::Type, ::Operation) = x

gather(::Tracer, items) = items
gather(o::Tracer, items::Tuple) = any(x -> x isa Traced, items) ? record(o, tuple, items...) : items

function gather(o::Tracer, items::NamedTuple{names}) where {names}
    return any(x -> x isa Traced, values(items)) ? record(o, named_tuple, names, gather(o, values(items))) : items
end

spread(::Tracer, items) = items
spread(o::Tracer, items::Traced{<:Tuple}) = ntuple(i -> record(o, getfield, items, i), nfields(plain(Tracer, items)))
spread(o::Tracer, items::Traced{<:Vector}) = Any[record(o, getindex, items, i) for i in eachindex(plain(Tracer, items))]

function spread(o::Tracer, items::Traced{<:NamedTuple{names}}) where {names}
    return named_tuple(names, map(name -> record(o, getfield, items, name), names))
end

read_global(o::Tracer, m::Module, name::Symbol, x) = recorded!(o.operations, getglobal, (m, name), (;), x)
wrote_global(o::Tracer, m::Module, name::Symbol, x) = recorded!(o.operations, setglobal!, (m, name, x), (;), plain(Tracer, x))
