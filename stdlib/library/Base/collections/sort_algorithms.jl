# The choices for the `alg` keyword of `sort`. A stable sort in O(n log n) meets the promises of all the built-in ones.

export InsertionSort, MergeSort, QuickSort, PartialQuickSort

"The supertype of the choices for the `alg` keyword of `sort`. A new one defines `sort!(v, from, to, alg, order)`."
abstract type Algorithm end

abstract type BuiltInAlgorithm <: Algorithm end

struct DefaultStable <: BuiltInAlgorithm end
struct InsertionSortAlg <: BuiltInAlgorithm end
struct MergeSortAlg <: BuiltInAlgorithm end
struct QuickSortAlg <: BuiltInAlgorithm end

const DEFAULT_STABLE = DefaultStable()
const DEFAULT_UNSTABLE = DefaultStable()

"A choice for the `alg` keyword of `sort`. Every choice sorts stably in O(n log n)."
const InsertionSort = InsertionSortAlg()
"A choice for the `alg` keyword of `sort`. Every choice sorts stably in O(n log n)."
const MergeSort = MergeSortAlg()
"A choice for the `alg` keyword of `sort`. Every choice sorts stably in O(n log n)."
const QuickSort = QuickSortAlg()

"A choice for the `alg` keyword of `sort` that sorts only far enough to place the items at the index or range `k`."
struct PartialQuickSort{K<:Union{Integer,OrdinalRange}} <: Algorithm
    k::K
end

show(io::IO, alg::BuiltInAlgorithm) = print(io, "Base.Sort.", nameof(typeof(alg)), "()")

sort!(v::AbstractVector, alg::Algorithm, order::Ordering) = sort!(v, firstindex(v), lastindex(v), alg, order)

function sort!(v, from, to, alg::Algorithm, order)
    alg isa Union{BuiltInAlgorithm,PartialQuickSort} ||
        throw(ArgumentError("$(typeof(alg)) has no method `sort!(v, from, to, alg, order)` for a $(typeof(v))"))
    part = view(v, from:to)
    sort_by!(part, alg isa PartialQuickSort ? PartialQuickSort(alg.k .- (from - 1)) : alg, Directed(order, false))
    return v
end

sort_by!(v::AbstractVector, ::BuiltInAlgorithm, order::Ordering) = sort_with!(v, order, 1:size(v, 1))
sort_by!(v::AbstractVector, alg::Algorithm, order::Ordering) = sort!(v, alg, undirected(order))
sort_by!(v::AbstractVector, alg::PartialQuickSort, order::Ordering) =
    sort_with!(v, order, isempty(alg.k) ? (1:0) : Int(minimum(alg.k)):Int(maximum(alg.k)))
