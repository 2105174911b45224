# Stable sorting, permutations, and binary search in what is sorted.

export sort, sort!, sortperm, sortperm!, sortslices, issorted, partialsort, partialsort!, partialsortperm
export searchsorted, searchsortedfirst, searchsortedlast, insorted, isperm, invperm, permute!, invpermute!
export partialsortperm!

"""
    sort!(v; by, lt, rev)
    sort!(a; dims, by, lt, rev)

Sorts in place, comparing `by` of the items with `lt`. Equal items keep their order.

Example:

    sort!([1, 3, 2]; rev = true)  # => [3, 2, 1]
"""
function sort!(v::AbstractVector; alg::Algorithm = DEFAULT_STABLE, kw...)
    sort_by!(v, alg, ordering(; kw...))
    return v
end

sort!(r::AbstractUnitRange) = r

function sort!(a::AbstractArray; dims::Integer, alg::Algorithm = DEFAULT_STABLE, kw...)
    check_sorted_dimension(a, dims)
    order = ordering(; kw...)
    for lane in lanes(a, dims)
        sort_by!(lane, alg, order)
    end
    return a
end

check_sorted_dimension(a::AbstractArray, dims::Integer) =
    dims <= ndims(a) || throw(ArgumentError("dimension $dims out of range (1:$(ndims(a)))"))

"""
A sorted copy. It takes the keywords of `sort!`.

Example:

    sort([3, 1, 2])  # => [1, 2, 3]
    sort(["pear", "fig"]; by = length)  # => ["fig", "pear"]
"""
sort(a::AbstractArray; kw...) = sort!(copymutable(a); kw...)
sort(t::Tuple{T,Vararg{T}}; kw...) where {T} = Tuple(sort!(collect(t); kw...))::typeof(t)
sort(::Tuple{}; kw...) = ()
sort(r::AbstractRange; kw...) = !isempty(kw) ? sort!(collect(r); kw...) : is_descending(r) ? reverse(r) : r
sort(r::AbstractUnitRange; kw...) = isempty(kw) ? r : sort!(collect(r); kw...)

const NarrowNumber = Union{Int8,Int16,Int32,UInt8,UInt16,UInt32,Float32}
const SHORTEST_WIDENED_SORT = 32

# The built-in sorts take 64-bit numbers, and are quick enough to pay for a copy.
is_worth_widening(v::Vector{T}) where {T} = isconcretetype(T) && length(v) >= SHORTEST_WIDENED_SORT
widened(v::Vector{T}) where {T} = convert(Vector{T <: Integer ? Int : Float64}, v)

# NaNs are equal in the order, but can be told apart by their bits.
@primitive has_nan(v::Vector{T}) where {T} = T === Float64 && count(isnan, v) > 0

# Only the items that belong at the indices `wanted` need end in their places, with the lesser ones before them.
function sort_with!(v::AbstractVector, order, wanted::UnitRange{Int})
    v isa SubArray && length(v) <= LONGEST_INSERTION_SORT && return insertion_sort!(v, 1, length(v), order)
    v isa Vector || return copyto!(v, sort_with!(collect(v), order, wanted))
    order isa Directed{ForwardOrdering} || return stable_sort!(v, order, wanted)
    return isconcretetype(eltype(v)) ? sort_by_type!(v, order, wanted) : sort_mixed!(v, order, wanted)
end

sort_mixed!(v::Vector, order::Directed, wanted::UnitRange{Int}) = stable_sort!(v, order, wanted)

# `missing` is greater than all else, so the other items are sorted by themselves, with their own type.
function sort_mixed!(v::Vector{Union{Missing,T}}, order::Directed, wanted::UnitRange{Int}) where {T<:BitReal}
    length(v) <= LONGEST_INSERTION_SORT && return stable_sort!(v, order, wanted)
    present = Vector{T}(undef, length(v))
    count = 0
    for x in v
        x === missing || (present[count+=1] = x)
    end
    sort_with!(resize!(present, count), order, 1:count)
    skipped = order.reversed ? length(v) - count : 0
    for i in eachindex(v)
        v[i] = 1 <= i - skipped <= count ? present[i-skipped] : missing
    end
    return v
end

sort_by_type!(v::Vector, order::Directed, wanted::UnitRange{Int}) = stable_sort!(v, order, wanted)

function sort_by_type!(v::Vector{<:Union{Int,UInt,Float64,String}}, order::Directed, wanted::UnitRange{Int})
    has_nan(v) && return stable_sort!(v, order, wanted)
    order.reversed || return sort_built_in!(v, first(wanted), last(wanted))
    return reverse!(sort_built_in!(v, length(v) + 1 - last(wanted), length(v) + 1 - first(wanted)))
end

function sort_by_type!(v::Vector{T}, order::Directed, wanted::UnitRange{Int}) where {T<:NarrowNumber}
    is_worth_widening(v) || return stable_sort!(v, order, wanted)
    T <: Union{Int8,UInt8} && return counting_sort!(v, order.reversed)
    return copyto!(v, sort_by_type!(widened(v), order, wanted))
end

@primitive function counting_sort!(v::Vector{T}, reversed::Bool) where {T<:Union{Int8,UInt8}}
    counts, at = zeros(Int, 256), 0
    for x in v
        counts[x%UInt8+1] += 1
    end
    for x in (reversed ? (typemax(T):-1:typemin(T)) : (typemin(T):1:typemax(T))), _ in 1:counts[x%UInt8+1]
        v[at+=1] = x % T
    end
    return v
end

"""
The indices that would sort `v`. It takes the keywords of `sort!`.

Example:

    sortperm([30, 10, 20])  # => [2, 3, 1]
"""
function sortperm(v::AbstractVector; alg::Algorithm = DEFAULT_STABLE, kw...)
    v isa AbstractRange && isempty(kw) && alg === DEFAULT_STABLE && return range_permutation(v)
    order = ordering(; kw...)
    alg isa BuiltInAlgorithm && return sorting_indices(v, order)
    indices = collect(eachindex(v))
    sort_by!(indices, alg, Perm(order, v))
    return indices
end

range_permutation(r::AbstractRange) =
    r isa AbstractUnitRange ? eachindex(r) : is_descending(r) ? (length(r):-1:1) : (1:1:length(r))

sorting_indices(v::AbstractVector, order) =
    order isa Directed{ForwardOrdering} && v isa Vector{<:NarrowNumber} && is_worth_widening(v) ?
    sorting_indices(widened(v), order) : stable_sort!(collect(eachindex(v)), Perm(order, v), 1:size(v, 1))
sorting_indices(v::Union{Vector{Int},Vector{UInt},Vector{Float64}}, order::Directed{ForwardOrdering}) =
    sortperm_built_in(v, order.reversed)::Vector{Int}

function sortperm(a::AbstractArray; dims::Integer, alg::Algorithm = DEFAULT_STABLE, kw...)
    check_sorted_dimension(a, dims)
    indices, order = collect(LinearIndices(a)), Perm(ordering(; kw...), a)
    for lane in lanes(indices, dims)
        sort_by!(lane, alg, order)
    end
    return indices
end

"Stores `sortperm(v)` in `indices`."
function sortperm!(indices::AbstractArray, v::AbstractArray; initialized::Bool = false, kw...)
    size(indices) == size(v) || throw(ArgumentError("the indices must have the size of the array, $(size(v))"))
    haskey(kw, :dims) == (ndims(v) > 1) || throw(ArgumentError("`dims` must be given for all arrays but vectors"))
    return copyto!(indices, sortperm(v; kw...))
end

"A copy with the slices along `dims` sorted. It takes the keywords of `sort!`."
function sortslices(a::AbstractArray; dims::Union{Integer,Tuple{Vararg{Integer}}}, kw...)
    slices = vec(eachslice(a; dims))
    order = sortperm(length(dims) == ndims(a) ? map(only, slices) : slices; kw...)
    dims isa Integer && return copy(selectdim(a, dims, order))
    dest = similar(a)
    for (place, i) in zip(eachslice(dest; dims), order)
        copyto!(place, slices[i])
    end
    return dest
end

"Sorts `v` far enough to give the items that belong at the index or range `k`."
partialsort!(v::AbstractVector, k::Union{Integer,OrdinalRange}; kw...) =
    maybe_view(sort!(v; kw..., alg = PartialQuickSort(k)), k)

"The items at the index or range `k` of the sorted `v`."
partialsort(v::AbstractVector, k::Union{Integer,OrdinalRange}; kw...) = partialsort!(collect(v), k; kw...)

"The entries at the index or range `k` of `sortperm(v)`."
partialsortperm(v::AbstractVector, k::Union{Integer,OrdinalRange}; kw...) =
    maybe_view(sortperm(v; kw..., alg = PartialQuickSort(k)), k)

"Like `partialsortperm`, with `indices` as room for the permutation."
partialsortperm!(indices::AbstractVector, v::AbstractVector, k::Union{Integer,OrdinalRange}; kw...) =
    maybe_view(sortperm!(indices, v; kw..., alg = PartialQuickSort(k)), k)

"""
Whether the items are in order. It takes the keywords of `sort!`.

Example:

    issorted([1, 2, 2])  # => true
"""
issorted(itr; kw...) = issorted(itr, isempty(kw) ? Forward : ordering(; kw...))

function issorted(itr, order::Ordering)
    itr isa AbstractRange{<:Real} && order === Forward && return length(itr) <= 1 || !is_descending(itr)
    next = iterate(itr)
    while next !== nothing
        previous = next[1]
        next = iterate(itr, next[2])
        next !== nothing && lt(order, next[1], previous) && return false
    end
    return true
end

"""
The index of the first item of the sorted `v` that doesn't come before `x`, or one past the end.

Example:

    searchsortedfirst([10, 20, 30], 15)  # => 2
"""
searchsortedfirst(v::AbstractVector, x; kw...) = searchsortedfirst(v, x, ordering(; kw...))
searchsortedfirst(v::AbstractVector, x, order::Ordering) = searchsortedfirst(v, x, firstindex(v), length(v), order)
searchsortedfirst(v::AbstractVector, x, from::Integer, to::Integer, order::Ordering) =
    last_leading(v, x, Int(from), Int(to), order, false) + 1

"The index of the last item of the sorted `v` that doesn't come after `x`, or 0."
searchsortedlast(v::AbstractVector, x; kw...) = searchsortedlast(v, x, ordering(; kw...))
searchsortedlast(v::AbstractVector, x, order::Ordering) = searchsortedlast(v, x, firstindex(v), length(v), order)
searchsortedlast(v::AbstractVector, x, from::Integer, to::Integer, order::Ordering) =
    last_leading(v, x, Int(from), Int(to), order, true)

"The range of indices at which the sorted `v` holds `x`. An empty one starts where `x` would go."
searchsorted(v::AbstractVector, x; kw...) = searchsortedfirst(v, x; kw...):searchsortedlast(v, x; kw...)
searchsorted(v::AbstractVector, x, order::Ordering) = searchsorted(v, x; order)
searchsorted(v::AbstractVector, x, from::Integer, to::Integer, order::Ordering) =
    searchsortedfirst(v, x, from, to, order):searchsortedlast(v, x, from, to, order)

"Whether the sorted `v` holds `x`."
insorted(x, v::AbstractVector; kw...) = v isa AbstractRange && isempty(kw) ? x in v : !isempty(searchsorted(v, x; kw...))

# The index of the last item that comes before `x`, or with `with_equals` not after it.
function last_leading(v::AbstractVector, x, from::Int, to::Int, order::Ordering, with_equals::Bool)
    low, high = from - 1, to
    while low < high
        middle = high - (high - low) >> 1
        if with_equals ? !lt(order, x, v[middle]) : lt(order, v[middle], x)
            low = middle
        else
            high = middle - 1
        end
    end
    return low
end

"Whether `p` holds each of `1:length(p)` once."
function isperm(p)
    seen = fill(false, length(p))
    for i in p
        (1 <= i <= length(seen) && !seen[i]) || return false
        seen[i] = true
    end
    return true
end

"The permutation that undoes `p`."
function invperm(p::AbstractVector)
    isperm(p) || throw(ArgumentError("argument is not a permutation"))
    return invpermute!(collect(eltype(p), eachindex(p)), p)
end
invperm(p::Tuple) = Tuple(invperm(collect(Int, p)))

"Rearranges `v` into `v[p]`."
permute!(v::AbstractVector, p::AbstractVector) = (moved = v[p]; common_size(v, p); copyto!(v, moved))

"Undoes `permute!(v, p)`."
function invpermute!(v::AbstractVector, p::AbstractVector)
    v[p] = collect(v)
    return v
end

function cmp(a::AbstractVector, b::AbstractVector)
    for (x, y) in zip(a, b)
        isequal(x, y) || return isless(x, y) ? -1 : 1
    end
    return cmp(length(a), length(b))
end
isless(a::AbstractVector, b::AbstractVector) = cmp(a, b) < 0
isless(a::AbstractArray{<:Any,0}, b::AbstractArray{<:Any,0}) = isless(a[], b[])
