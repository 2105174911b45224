# Copies that share nothing mutable with their originals.

export deepcopy

"""
A copy of `x` and of all that it holds. What the original holds in several places, so does the copy.

Example:

    a = [[1]]; push!(deepcopy(a)[1], 2)
    a  # => [[1]]
"""
@primitive deepcopy(x) = isbits(x) ? x : deepcopy_internal(x, IdDict{Any,Any}())
deepcopy(::Module) = error("deepcopy of Modules not supported")

"What `deepcopy` calls for each object, with the copies made so far. A type may have its own method."
deepcopy_internal(x::Union{String,Symbol,Type,Module,BigInt}, ::IdDict) = x
deepcopy_internal(t::Tuple, copies::IdDict) = map(x -> deepcopy_internal(x, copies), t)

function deepcopy_internal(a::Array{T}, copies::IdDict) where {T}
    haskey(copies, a) && return copies[a]::typeof(a)
    twin = copies[a] = copy(a)
    isbitstype(T) && return twin
    for i in eachindex(a)
        isassigned(a, i) && (twin[i] = deepcopy_internal(a[i], copies))
    end
    return twin
end

# Keys that hash by identity belong in other slots once they are copied.
function deepcopy_internal(d::Union{Dict,WeakKeyDict}, copies::IdDict)
    haskey(copies, d) && return copies[d]::typeof(d)
    twin = copies[d] = empty(d)
    for (key, value) in d
        twin[deepcopy_internal(key, copies)] = deepcopy_internal(value, copies)
    end
    return twin
end

function deepcopy_internal(reference::WeakRef, copies::IdDict)
    haskey(copies, reference) && return copies[reference]::WeakRef
    twin = copies[reference] = WeakRef()
    twin.value = deepcopy_internal(reference.value, copies)
    return twin
end

function deepcopy_internal(x::T, copies::IdDict) where {T}
    isbits(x) && return x
    ismutable(x) && haskey(copies, x) && return copies[x]::T
    defined = something(findfirst(i -> !isdefined(x, i), 1:nfields(x)), nfields(x) + 1) - 1
    # A field that can't be assigned later must be copied before the struct exists.
    is_late(i) = ismutable(x) && field_is_assignable(T, i)
    field(i) = is_late(i) ? getfield(x, i) : deepcopy_internal(getfield(x, i), copies)
    twin = new_struct(T, ntuple(field, defined)...)
    ismutable(x) || return twin
    haskey(copies, x) && return copies[x]::T
    copies[x] = twin
    for i in 1:nfields(x)
        is_late(i) && isdefined(x, i) && setfield!(twin, i, deepcopy_internal(getfield(x, i), copies))
    end
    return twin
end
