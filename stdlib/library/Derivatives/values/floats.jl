# Where the floats in a value can be.

import Base: IEEEFloat

# What is never looked into. A copy of one of these would be something else.
const Opaque = Union{Type,IO,Module,Task,Channel,String,Symbol}

@generated holds_floats(::Type{T}) where {T} = may_hold_floats((T,))

# The functions on types take them in a tuple, since a method is specialized anew for each type that is an argument.

# The types of all that can be reached from values of these types. Of a union there are only the members.
# Without `follows_references` it has only what lies inline, and the objects that this refers to.
function reachable_types(types::Tuple, follows_references::Bool = true)
    found, waiting = Any[], Any[types...]
    while !isempty(waiting)
        T = pop!(waiting)
        is_new = !(T <: Union{Integer,AbstractString,Symbol,Nothing,Type,IO,Module})
        for other in found
            is_new &= other !== T
        end
        is_new || continue
        T isa Union || array_push!(found, T)
        is_opened = isconcretetype(T) && (follows_references || !ismutabletype(T))
        append!(waiting, T isa Union ? union_members(T) : is_opened ? part_types((T,)) : ())
    end
    return found
end

part_types((T,)::Tuple) = T <: Array ? (type_parameters(T)[1],) : fieldtypes(T)

function may_hold_floats(types::Tuple)
    for T in reachable_types(types)
        (T <: IEEEFloat || !isconcretetype(T)) && return true
    end
    return false
end

part_count(x) = x isa Array ? length(x) : nfields(x)
has_part(x, i::Int) = x isa Array ? isassigned(x, i) : isdefined(x, i)
part(x, i::Int) = x isa Array ? x[i] : getfield(x, i)

# Whether `x` is or holds a float. An empty array of floats counts.
function reaches_float(x, seen::Union{Nothing,IdDict} = nothing)
    x isa Union{IEEEFloat,Array{<:IEEEFloat}} && return true
    (x isa Opaque || !holds_floats(typeof(x))) && return false
    if ismutable(x)
        seen = something(seen, IdDict{Any,Nothing}())
        haskey(seen, x) && return false
        seen[x] = nothing
    end
    for i in 1:part_count(x)
        has_part(x, i) && reaches_float(part(x, i), seen) && return true
    end
    return false
end

# `is_open` says for each object that has been met whether it is still being searched.
function contains_itself(x, is_open::Union{Nothing,IdDict} = nothing)
    (x isa Opaque || isbits(x) || x isa Array && isbitstype(eltype(x)) || !holds_floats(typeof(x))) && return false
    if ismutable(x)
        is_open = something(is_open, IdDict{Any,Bool}())
        haskey(is_open, x) && return is_open[x]
        is_open[x] = true
    end
    for i in 1:part_count(x)
        has_part(x, i) && contains_itself(part(x, i), is_open) && return true
    end
    ismutable(x) && (is_open[x] = false)
    return false
end
