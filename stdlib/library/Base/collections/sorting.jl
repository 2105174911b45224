# Stable sorting, permutations, and binary search in what is sorted.

export sort, sort!, sortperm, sortperm!, sortslices, issorted, partialsort, partialsort!, partialsortperm
export searchsorted, searchsortedfirst, searchsortedlast, insorted, isperm, invperm, permute!, invpermute!
export InsertionSort, MergeSort, QuickSort, PartialQuickSort, partialsortperm!

"The supertype of the choices for the `alg` keyword of `sort`. A new one defines `sort!(v, from, to, alg, order)`."
abstract type Algorithm end

# A stable sort in O(n log n) meets the promises of every algorithm that can be asked for.
struct SortAlgorithm <: Algorithm end

const DEFAULT_STABLE = SortAlgorithm()
const DEFAULT_UNSTABLE = SortAlgorithm()

"A choice for the `alg` keyword of `sort`. Every choice sorts stably in O(n log n)."
const InsertionSort = SortAlgorithm()
"A choice for the `alg` keyword of `sort`. Every choice sorts stably in O(n log n)."
const MergeSort = SortAlgorithm()
"A choice for the `alg` keyword of `sort`. Every choice sorts stably in O(n log n)."
const QuickSort = SortAlgorithm()

"A choice for the `alg` keyword of `sort` that promises only the items at `k`. Here it sorts them all."
PartialQuickSort(k::Union{Integer,OrdinalRange}) = SortAlgorithm()

"""
    sort!(v; by, lt, rev)
    sort!(a; dims, by, lt, rev)

Sorts in place, comparing `by` of the items with `lt`. Equal items keep their order.
"""
function sort!(v::AbstractVector; alg::Algorithm = MergeSort, kw...)
    order = ordering(; kw...)
    alg isa SortAlgorithm ? sort_with!(v, order) : sort!(v, alg, order)
    return v
end

sort!(r::AbstractUnitRange) = r
sort!(v::AbstractVector, alg::Algorithm, order::Ordering) = sort!(v, firstindex(v), lastindex(v), alg, order)
sort!(v::AbstractVector, alg::SortAlgorithm, order::Ordering) = sort!(v; alg, order)
sort!(v::AbstractVector, from::Integer, to::Integer, alg::SortAlgorithm, order::Ordering) =
    (sort!(view(v, from:to); alg, order); v)

function sort!(a::AbstractArray; dims::Integer, kw...)
    check_sorted_dimension(a, dims)
    for lane in lanes(a, dims)
        sort!(lane; kw...)
    end
    return a
end

check_sorted_dimension(a::AbstractArray, dims::Integer) =
    dims <= ndims(a) || throw(ArgumentError("dimension $dims out of range (1:$(ndims(a)))"))

"A sorted copy. It takes the keywords of `sort!`."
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

sort_with!(v::Vector, order) = stable_sort!(v, order)
sort_with!(v::Vector{T}, order::Directed{ForwardOrdering}) where {T<:Union{Int,UInt,Float64,String}} =
    !isconcretetype(T) ? stable_sort!(v, order) : order.reversed ? reverse!(sort_built_in!(v)) : sort_built_in!(v)
sort_with!(v::Vector{T}, order::Directed{ForwardOrdering}) where {T<:NarrowNumber} =
    is_worth_widening(v) ? copyto!(v, sort_with!(widened(v), order)) : stable_sort!(v, order)
sort_with!(v::Vector{Union{}}, ::Directed{ForwardOrdering}) = v
sort_with!(v::AbstractVector, order) = copyto!(v, sort_with!(collect(v), order))

"The indices that would sort `v`. It takes the keywords of `sort!`."
sortperm(v::AbstractVector; kw...) = sorting_indices(v, ordering(; kw...))

sorting_indices(v::AbstractVector, order) =
    order isa Directed{ForwardOrdering} && v isa Vector{<:NarrowNumber} && is_worth_widening(v) ?
    sorting_indices(widened(v), order) : sort_with!(collect(eachindex(v)), Perm(order, v))
sorting_indices(v::Union{Vector{Int},Vector{UInt},Vector{Float64}}, order::Directed{ForwardOrdering}) =
    sortperm_built_in(v, order.reversed)::Vector{Int}

function sortperm(a::AbstractArray; dims::Integer, kw...)
    check_sorted_dimension(a, dims)
    indices, order = collect(LinearIndices(a)), Perm(ordering(; kw...), a)
    for lane in lanes(indices, dims)
        sort_with!(lane, order)
    end
    return indices
end

"Stores `sortperm(v)` in `indices`."
function sortperm!(indices::AbstractArray, v::AbstractArray; initialized::Bool = false, kw...)
    size(indices) == size(v) || throw(ArgumentError("the indices must have the size of the array, $(size(v))"))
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
partialsort!(v::AbstractVector, k::Union{Integer,OrdinalRange}; kw...) = maybe_view(sort!(v; kw...), k)

"The items at the index or range `k` of the sorted `v`."
partialsort(v::AbstractVector, k::Union{Integer,OrdinalRange}; kw...) = partialsort!(collect(v), k; kw...)

"The entries at the index or range `k` of `sortperm(v)`."
partialsortperm(v::AbstractVector, k::Union{Integer,OrdinalRange}; kw...) = maybe_view(sortperm(v; kw...), k)

"Like `partialsortperm`, with `indices` as room for the permutation."
partialsortperm!(indices::AbstractVector, v::AbstractVector, k::Union{Integer,OrdinalRange}; kw...) =
    maybe_view(sortperm!(indices, v; kw...), k)

"Whether the items are in order. It takes the keywords of `sort!`."
function issorted(itr; kw...)
    order = ordering(; kw...)
    next = iterate(itr)
    while next !== nothing
        previous = next[1]
        next = iterate(itr, next[2])
        next !== nothing && lt(order, next[1], previous) && return false
    end
    return true
end
issorted(itr, order::Ordering) = issorted(itr; order)

"The index of the first item of the sorted `v` that doesn't come before `x`, or one past the end."
searchsortedfirst(v::AbstractVector, x; kw...) = count_leading(v, x, ordering(; kw...), false) + 1
searchsortedfirst(v::AbstractVector, x, order::Ordering) = searchsortedfirst(v, x; order)
searchsortedfirst(v::AbstractVector, x, from::Integer, to::Integer, order::Ordering) =
    searchsortedfirst(view(v, Int(from):Int(to)), x; order) + (Int(from) - 1)

"The index of the last item of the sorted `v` that doesn't come after `x`, or 0."
searchsortedlast(v::AbstractVector, x; kw...) = count_leading(v, x, ordering(; kw...), true)
searchsortedlast(v::AbstractVector, x, order::Ordering) = searchsortedlast(v, x; order)
searchsortedlast(v::AbstractVector, x, from::Integer, to::Integer, order::Ordering) =
    searchsortedlast(view(v, Int(from):Int(to)), x; order) + (Int(from) - 1)

"The range of indices at which the sorted `v` holds `x`. An empty one starts where `x` would go."
searchsorted(v::AbstractVector, x; kw...) = searchsortedfirst(v, x; kw...):searchsortedlast(v, x; kw...)
searchsorted(v::AbstractVector, x, order::Ordering) = searchsorted(v, x; order)
searchsorted(v::AbstractVector, x, from::Integer, to::Integer, order::Ordering) =
    searchsortedfirst(v, x, from, to, order):searchsortedlast(v, x, from, to, order)

"Whether the sorted `v` holds `x`."
insorted(x, v::AbstractVector; kw...) = !isempty(searchsorted(v, x; kw...))

function count_leading(v::AbstractVector, x, order::Ordering, with_equals::Bool)
    low, high = 0, Int(length(v))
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
permute!(v::AbstractVector, p::AbstractVector) = (common_size(v, p); copyto!(v, v[p]))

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
