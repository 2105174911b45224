# Whether writing to one array could change another, and the copies that prevent it.

# The array that holds the elements, beneath any views.
storage_root(a) = a

# `source`, or a copy of it if writing to `dest` could change it.
unaliased(dest, source) = source
unaliased(dest::AbstractArray, source::AbstractArray) = may_overlap(dest, source) ? detached(source) : source
unaliased(::AbstractArray, r::AbstractRange) = r

function unaliased(dest::AbstractArray, v::SubArray)
    may_overlap(dest, v) && return detached(v)
    v.indices isa Tuple{Vararg{Union{Int,AbstractRange}}} && return v
    return new_view(v.parent, unaliased_each(dest, v.indices))
end

may_overlap(a::AbstractArray, b::AbstractArray) = shares_storage(a, b)

# Two rows or columns of one matrix are the common case. In other parents, two places may hold one element.
function may_overlap(a::SubArray, b::SubArray)
    a.parent isa Union{Array,BitArray} && a.parent === b.parent || return shares_storage(a, b)
    return length(a.indices) != length(b.indices) || !are_apart(a.indices, b.indices)
end

# Whether the indices of some dimension have nothing in common.
are_apart(::Tuple{}, ::Tuple{}) = false

function are_apart(mine::Tuple, theirs::Tuple)
    i, j = mine[1], theirs[1]
    # Another kind of index may stand for several dimensions.
    i isa Union{Int,AbstractArray{Int}} && j isa Union{Int,AbstractArray{Int}} || return false
    have_bounds = i isa Union{Int,OrdinalRange} && j isa Union{Int,OrdinalRange}
    have_bounds && (lies_below(i, j) || lies_below(j, i)) && return true
    return are_apart(tuple_tail(mine), tuple_tail(theirs))
end

lies_below(i, j) = max(first(i), last(i)) < min(first(j), last(j))

function shares_storage(a::AbstractArray, b::AbstractArray)
    mine, theirs = storage_root(a), storage_root(b)
    ismutable(mine) && mine === theirs && return true
    # A program's own array may say what it wraps.
    !(mine isa Array && theirs isa Array) && any(in(dataids(mine)), dataids(theirs)) && return true
    # Asking the runtime costs a call, which the commonest case is spared.
    a isa Array && b isa Array && size(a) == size(b) && return false
    return are_reshapes(mine, theirs)
end

# `reshape` makes a second `Array` on the same elements.
are_reshapes(a, b) = false
are_reshapes(a::Array{T}, b::Array{T}) where {T} =
    length(a) == length(b) && array_sharing(a) != 0 && array_sharing(a) == array_sharing(b)

detached(a::AbstractArray) = copy(a)

const PlainIndex = Union{Int,Slice{OneTo{Int}},OneTo{Int},UnitRange{Int},StepRange{Int,Int},Vector{Int}}

# Only the elements in view are copied. The result has the view's type, so the code that reads either is compiled once.
function detached(v::SubArray{<:Any,<:Any,<:Array,<:Tuple{Vararg{PlainIndex}}})
    length(v.indices) <= ndims(v.parent) || return copy(v)
    dims = ntuple(d -> d <= length(v.indices) ? length(v.indices[d]) : 1, Val(ndims(v.parent)))
    return new_view(reshape(copy(v), dims), map(renumbered, v.indices))
end

# An index of the same type and length that counts from 1.
renumbered(::Int) = 1
renumbered(index::Slice) = index
renumbered(index::AbstractVector) = convert(typeof(index), OneTo(length(index)))
