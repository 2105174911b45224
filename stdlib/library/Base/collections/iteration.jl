# The iteration protocol, its traits, and what can be asked of anything iterable.

export Iterators, iterate, length, eltype, isempty, first, last, only, foreach, in, ∈, ∉, ∋, ∌

"""
    iterate(collection[, state])

The next item and the state that leads past it, or `nothing` at the end. `for` loops call this.

Example:

    first(iterate("abc"))  # => 'a'
"""
function iterate end

"""
The number of items in a collection.

Example:

    length([4, 5, 6])  # => 3
    length("héllo")  # => 5
"""
function length end

"What an iterator knows of its size: `HasLength()`, `HasShape{N}()`, `IsInfinite()` or `SizeUnknown()`."
abstract type IteratorSize end
struct HasLength <: IteratorSize end
struct HasShape{N} <: IteratorSize end
struct IsInfinite <: IteratorSize end
struct SizeUnknown <: IteratorSize end

IteratorSize(x) = IteratorSize(typeof(x))
IteratorSize(::Type) = HasLength()
IteratorSize(::Type{Any}) = SizeUnknown()

const SizeKnown = Union{HasLength,HasShape}

"Whether values of a type can be iterated."
isiterable(T::Type) = hasmethod(iterate, Tuple{T})

haslength(itr) = IteratorSize(itr) isa SizeKnown

"Whether `eltype` says anything about an iterator: `HasEltype()` or `EltypeUnknown()`."
abstract type IteratorEltype end
struct HasEltype <: IteratorEltype end
struct EltypeUnknown <: IteratorEltype end

IteratorEltype(x) = IteratorEltype(typeof(x))
IteratorEltype(::Type) = HasEltype()
IteratorEltype(::Type{Any}) = EltypeUnknown()

"""
The type of the items of a collection, or of a type of collections.

Example:

    eltype([1.5, 2.5])  # => Float64
"""
eltype(x) = eltype(typeof(x))
eltype(::Type) = Any
eltype(::Type{Union{}}) = throw(ArgumentError("Union{} does not have elements"))

# A number or a character is a collection of itself.
const SelfContained = Union{Number,AbstractChar}

@primitive begin
    iterate(x::SelfContained) = (x, nothing)
    iterate(::SelfContained, state) = nothing
    length(::SelfContained) = 1
    size(::SelfContained) = ()
    size(::SelfContained, d::Integer) = d < 1 ? throw(BoundsError((), d)) : 1
    ndims(::SelfContained) = 0
    firstindex(::SelfContained) = 1
    lastindex(::SelfContained) = 1
    getindex(x::SelfContained) = x
    getindex(x::SelfContained, i::Integer) = i == 1 ? x : throw(BoundsError(x, i))
    keys(::Number) = OneTo(1)
    last(x::SelfContained) = x
end
getindex(x::SelfContained, indices::Union{Integer,CartesianIndex}...) =
    within_size((), spread_indices(indices)) ? x : throw(BoundsError(x, indices))
get(x::Number, index::Union{Integer,Dims}, default) = within_size((), Tuple(index)) ? x : default
get(f::Callable, x::Number, index::Union{Integer,Dims}) = within_size((), Tuple(index)) ? x : f()
eltype(::Type{T}) where {T<:SelfContained} = T
ndims(::Type{<:SelfContained}) = 0
IteratorSize(::Type{<:SelfContained}) = HasShape{0}()

# So is a cell of what it holds.
iterate(cell::Ref) = (cell[], nothing)
iterate(::Ref, state) = nothing
length(::Ref) = 1
size(::Ref) = ()
ndims(::Union{Ref,Type{<:Ref}}) = 0
getindex(cell::Ref, ::CartesianIndex{0}) = cell[]
setindex!(cell::Ref, x, ::CartesianIndex{0}) = setindex!(cell, x)
eltype(::Type{<:Ref{T}}) where {T} = T
IteratorSize(::Type{<:Ref}) = HasShape{0}()

"Whether an iterator that consumes itself has ended, or `missing` for one that can simply be asked for an item."
isdone(itr, state...) = missing

"""
Whether a collection has no items.

Example:

    isempty([])  # => true
"""
function isempty(itr)
    done = isdone(itr)
    return done isa Bool ? done : iterate(itr) === nothing
end

"""
    first(collection[, n])

The first item, or the first `n`.

Example:

    first([7, 8, 9])  # => 7
    first("hello", 2)  # => "he"
"""
function first(itr)
    next = iterate(itr)
    next === nothing && throw(ArgumentError("collection must be non-empty"))
    return next[1]
end
first(itr, n::Integer) = collect(Take(itr, checked_count(n)))

"""
    last(collection[, n])

The last item, or the last `n`.

Example:

    last([7, 8, 9])  # => 9
    last("hello", 2)  # => "lo"
"""
last(collection) = collection[end]
last(itr, n::Integer) = last(vec(collect(itr)), n)

checked_count(n::Integer) = n < 0 ? throw(ArgumentError("the number of items cannot be negative, got $n")) : Int(n)

"""
The item of a collection that must have exactly one.

Example:

    only([42])  # => 42
"""
function only(itr)
    next = iterate(itr)
    next === nothing && throw(ArgumentError("Collection is empty, must contain exactly 1 element"))
    iterate(itr, next[2]) === nothing && return next[1]
    throw(ArgumentError("Collection has multiple elements, must contain exactly 1 element"))
end

"""
Calls `f` on each item, or on the matching items of several collections.

Example:

    foreach(print, 1:3)  # prints 123
"""
function foreach(f, itr)
    for x in itr
        f(x)
    end
    return nothing
end

function foreach(f, itr, others...)
    for items in zip(itr, others...)
        f(items...)
    end
    return nothing
end

"""
    in(x, collection)
    in(collection)

Whether an item of the collection equals `x`, or a function that tests this.

Example:

    2 in [1, 2, 3]  # => true
"""
function in(x, itr)
    verdict = false
    for item in itr
        equal = item == x
        equal === true && return true
        equal === false || (verdict = equal)
    end
    return verdict
end
in(collection) = Fix2(in, collection)

"Another name for `in`."
const ∈ = in

"Whether `x` is not in the collection."
∉(x, collection) = !(x in collection)
∉(collection) = Fix2(∉, collection)

"Whether the collection holds `x`."
∋(collection, x) = x in collection
∋(x) = Fix2(∋, x)

"Whether the collection lacks `x`."
∌(collection, x) = !(x in collection)
∌(x) = Fix2(∌, x)

# Compares matching items. One `missing` makes the verdict `missing`, unless other items differ.
function items_equal(a, b)
    verdict = true
    for pair in zip(a, b)
        equal = pair[1] == pair[2]
        equal === false && return false
        equal === true || (verdict = equal)
    end
    return verdict
end

function items_isequal(a, b)
    for pair in zip(a, b)
        isequal(pair[1], pair[2]) || return false
    end
    return true
end
