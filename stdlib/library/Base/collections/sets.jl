# `Set`, and the set operations, which also work on vectors and keep their order.

export AbstractSet, Set, union, union!, intersect, intersect!, setdiff, setdiff!, symdiff, symdiff!, ∪, ∩
export issubset, issetequal, isdisjoint, ⊆, ⊇, ⊈, ⊉, ⊊, ⊋, unique, unique!, allunique, allequal
export IdSet, in!

"A collection of distinct items of type `T`."
abstract type AbstractSet{T} end

"""
A set that compares items with `isequal`, and iterates in the order of insertion.

Example:

    2 in Set([1, 2, 2])  # => true
"""
struct Set{T} <: AbstractSet{T}
    dict::Dict{T,Nothing}

    Set{T}() where {T} = new{T}(Dict{T,Nothing}())
    Set{T}(s::Set{T}) where {T} = new{T}(copy(s.dict))
end

Set{T}(itr) where {T} = union!(Set{T}(), itr)
# The items may be mostly repeats, so only so much room is made ahead.
function Set{T}(items::Array) where {T}
    most = eltype(items) === T ? count_of_values(T) : typemax(Int)
    s = sizehint!(Set{T}(), min(length(items), most, 65536))
    for x in items
        length(push!(s, x)) == most && break
    end
    return s
end
Set() = Set{Any}()
Set(itr) = IteratorEltype(itr) isa HasEltype ? Set{eltype(itr)}(itr) : Set(collect(itr))

# How many different values a type has, if they are few.
count_of_values(::Type{T}) where {T} =
    T === Nothing || T === Missing ? 1 : T === Bool ? 2 : T === Int8 || T === UInt8 ? 256 : typemax(Int)

const KeyedSet = Union{Set,IdSet}

length(s::KeyedSet) = length(s.dict)
in(x, s::KeyedSet) = haskey(s.dict, x)
iterate(s::KeyedSet, state...) = iterate(keys(s.dict), state...)
copy(s::Set{T}) where {T} = Set{T}(s)
pop!(s::Set) = isempty(s) ? throw(ArgumentError("set must be non-empty")) : pop!(s.dict).first

function pop!(s::Set, x)
    entry = find_entry(s.dict, x)
    entry == 0 && throw(KeyError(x))
    item = s.dict.keys[entry]
    delete_entry!(s.dict, entry)
    return item
end

# Calls `f` on the key of an entry.
struct OnKey{F}
    f::F
end

applied(test::OnKey, entry::Pair) = test.f(entry.first)

filter(f, s::Set{T}) where {T} = new_struct(Set{T}, entries_where(OnKey(f), s.dict))
filter!(f, s::Set) = (keep_where!(OnKey(f), s.dict); s)

function push!(s::KeyedSet, x)
    s.dict[x] = nothing
    return s
end

function delete!(s::KeyedSet, x)
    delete!(s.dict, x)
    return s
end

function empty!(s::KeyedSet)
    empty!(s.dict)
    return s
end

function sizehint!(s::KeyedSet, n::Integer; shrink::Bool = true)
    sizehint!(s.dict, n; shrink)
    return s
end

"Whether a set holds `x`. If it doesn't, `x` is added."
function in!(x, s::AbstractSet)
    x in s && return true
    push!(s, x)
    return false
end

"A set that compares items with `===`."
struct IdSet{T} <: AbstractSet{T}
    dict::IdDict{T,Nothing}

    IdSet{T}() where {T} = new{T}(IdDict{T,Nothing}())
end

IdSet{T}(itr) where {T} = union!(IdSet{T}(), itr)
IdSet() = IdSet{Any}()
IdSet(itr) = IdSet{eltype(itr)}(itr)

empty(s::IdSet, ::Type{T} = eltype(s)) where {T} = IdSet{T}()

eltype(::Type{<:AbstractSet{T}}) where {T} = T
empty(s::AbstractSet, ::Type{T} = eltype(s)) where {T} = Set{T}()
copy(s::AbstractSet) = union!(emptymutable(s, eltype(s)), s)
sizehint!(s::AbstractSet, n; shrink::Bool = true) = s
convert(::Type{S}, s::AbstractSet) where {S<:AbstractSet} = s isa S ? s : S(s)
filter(f, s::AbstractSet) = union!(emptymutable(s, eltype(s)), Filter(f, s))
pop!(s::AbstractSet, x, default) = x in s ? pop!(s, x) : default

function pop!(s::AbstractSet{T}, x) where {T}
    x in s || throw(KeyError(x))
    delete!(s, x)
    return convert(T, x)
end

function filter!(f, s::AbstractSet)
    for x in collect(s)
        f(x) || delete!(s, x)
    end
    return s
end

"Adds the items of the other collections to the first."
function union!(s::AbstractSet, others...)
    for other in others
        add_all!(s, other)
    end
    return s
end

function add_all!(s::AbstractSet, items)
    for x in items
        push!(s, x)
    end
end

"Keeps only the items that all the other collections hold."
function intersect!(s::AbstractSet, others...)
    for other in others
        keep_common!(s, other)
    end
    return s
end

keep_common!(s::AbstractSet, other) = setdiff!(s, setdiff(s, other))

"Removes the items of the other collections from the first."
function setdiff!(s::AbstractSet, others...)
    for other in others
        delete_all!(s, other)
    end
    return s
end

function delete_all!(s::AbstractSet, items)
    is_hashed_alike = s isa Set && items isa Union{Set,KeySet{<:Any,<:Dict}}
    is_hashed_alike && length(s) < length(items) && return filter!(!in(items), s)
    for x in items
        delete!(s, x)
    end
end

"Keeps the items that an odd number of the collections hold."
function symdiff!(s::AbstractSet, others...)
    for other in others
        toggle_all!(s, other)
    end
    return s
end

function toggle_all!(s::AbstractSet, items)
    for x in (items isa Set && items !== s ? items : Set(items))
        x in s ? delete!(s, x) : push!(s, x)
    end
end

union!(v::AbstractVector, others...) = refilled!(v, union(v, others...))
intersect!(v::AbstractVector, others...) = refilled!(v, intersect(v, others...))
setdiff!(v::AbstractVector, others...) = refilled!(v, setdiff(v, others...))
symdiff!(v::AbstractVector, others...) = refilled!(v, symdiff(v, others...))

refilled!(v::AbstractVector, items) = append!(resize!(v, 0), items)

"""
The items that any of the collections holds: a set if the first is one, or else a vector.

Example:

    union([1, 2], [2, 3])  # => [1, 2, 3]
"""
union(a, others...) = set_result(a, union!(working_set(a, others...), others...))

"""
The items that all of the collections hold: a set if the first is one, or else a vector.

Example:

    intersect([1, 2, 3], [2, 3, 4])  # => [2, 3]
"""
intersect(a, others...) = set_result(a, intersect!(working_set(a, others...), others...))

# This looks only at the smaller side. The result keeps the order of `a`.
function intersect(a::Set, b::Union{Set,BitSet,Array})
    common = Set{promote_eltype(a, b)}()
    b isa AbstractSet && length(a) <= length(b) && return union!(common, Filter(in(b), a))
    entries = sizehint!(Int[], min(length(a), length(b)))
    for x in b
        entry = find_entry(a.dict, x)
        entry == 0 || push!(entries, entry)
    end
    sizehint!(common, min(length(a), length(entries)))
    for entry in sort!(entries)
        push!(common, a.dict.keys[entry])
    end
    return common
end

intersect(a::Set, b::Union{Set,BitSet,Array}, c, others...) = intersect(intersect(a, b), c, others...)

"""
The items of the first collection that no other holds: a set if the first is one, or else a vector.

Example:

    setdiff([1, 2, 3], [2])  # => [1, 3]
"""
setdiff(a, others...) = set_result(a, setdiff!(working_set(a, others...), others...))
setdiff(s::AbstractSet, others...) = setdiff!(working_set(s), others...)

"The items that an odd number of the collections hold: a set if the first is one, or else a vector."
function symdiff(a, others...)
    kept = symdiff!(working_set(a, others...), others...)
    return a isa AbstractSet ? kept : filter!(in(kept), union(a, others...))
end

"Another name for `union`."
const ∪ = union
"Another name for `intersect`."
const ∩ = intersect

working_set(a, others...) = Set{promote_eltype(a, others...)}(a)
working_set(s::AbstractSet) = copymutable(s)
function working_set(s::AbstractSet, others...)
    T = promote_eltype(s, others...)
    return s isa Union{Set,BitSet} && T === eltype(s) ? copy(s) : union!(emptymutable(s, T), s)
end

"A copy that can be changed. The set operations call it for their result."
copymutable(s::AbstractSet) = s isa Union{Set,BitSet} ? copy(s) : union!(emptymutable(s, eltype(s)), s)
copymutable(a::AbstractArray) = copyto!(similar(a), a)
copymutable(items) = collect(items)

"An empty set like `s` that can be changed."
emptymutable(s::AbstractSet, ::Type{T} = eltype(s)) where {T} = empty(s, T)

set_result(::AbstractSet, result::AbstractSet) = result
set_result(model, result::AbstractSet) = collect(result)

# Something with the same items in which `in` is quick.
searchable(collection) =
    hasfastin(typeof(collection)) || !is_many(collection) ? collection : Set(collection)

is_many(collection) = haslength(collection) && length(collection) > 64

"Whether `in` is quick for a type of collection, so that set operations need not copy one into a `Set`."
hasfastin(T::Type) = T <: Union{AbstractSet,AbstractDict,AbstractRange}
hasfastin(collection) = hasfastin(typeof(collection))

"Whether every item of `a` is in `b`."
function issubset(a, b)
    a isa Set && b isa Set && length(a) > length(b) && return false
    candidates = searchable(b)
    for x in a
        x in candidates || return false
    end
    return true
end
issubset(b) = Fix2(issubset, b)

"Whether `a` and `b` have no item in common."
function isdisjoint(a, b)
    a isa Set && b isa Union{Set,AbstractArray,Tuple} && length(a) > length(b) && return isdisjoint(b, a)
    candidates = searchable(b)
    for x in a
        x in candidates && return false
    end
    return true
end
isdisjoint(b) = Fix2(isdisjoint, b)

"Whether `a` and `b` hold the same items, in any order and number."
issetequal(a, b) = a ⊆ b && b ⊆ a
issetequal(b) = Fix2(issetequal, b)

"Another name for `issubset`."
const ⊆ = issubset
"Whether every item of `b` is in `a`."
⊇(a, b) = b ⊆ a
⊇(b) = Fix2(⊇, b)
"Whether `b` lacks some item of `a`."
⊈(a, b) = !(a ⊆ b)
⊈(b) = Fix2(⊈, b)
"Whether `a` lacks some item of `b`."
⊉(a, b) = !(b ⊆ a)
⊉(b) = Fix2(⊉, b)
"Whether `b` has all items of `a`, and more."
⊊(a, b) = a isa Set && b isa Set ? length(a) < length(b) && a ⊆ b : a ⊆ b && b ⊈ a
⊊(b) = Fix2(⊊, b)
"Whether `a` has all items of `b`, and more."
⊋(a, b) = b ⊊ a
⊋(b) = Fix2(⊋, b)

==(a::AbstractSet, b::AbstractSet) = length(a) == length(b) && a ⊆ b
<(a::AbstractSet, b::AbstractSet) = a ⊊ b
<=(a::AbstractSet, b::AbstractSet) = a ⊆ b

"""
The items without repeats, or the first item for each result of `f` that the set `seen` lacks.

Example:

    unique([1, 2, 1, 3])  # => [1, 2, 3]
    unique(abs, [1, -1, 2])  # => [1, 2]
"""
unique(itr; dims = :) = dims isa Colon ? first_of_each(Unchanged(), itr) : distinct_slices(itr, dims)
unique(f, itr; seen::Union{AbstractSet,Nothing} = nothing) =
    seen === nothing ? first_of_each(f, itr) : collect(Filter(x -> !in!(f(x), seen), itr))

distinct_slices(a::AbstractArray, dims::Integer) = stack(unique(eachslice(a; dims)); dims)

function first_of_each(f, itr)
    IteratorEltype(itr) isa HasEltype || return first_of_each(f, collect(itr))
    seen = f isa Unchanged ? Set{eltype(itr)}() : Set{Any}()
    kept = eltype(itr)[]
    for x in itr
        length(push!(seen, applied(f, x))) > length(kept) && push!(kept, x)
    end
    return kept
end

"Like `unique`, in place."
unique!(v::AbstractVector) = refilled!(v, unique(v))
unique!(f, v::AbstractVector; seen::Union{AbstractSet,Nothing} = nothing) = refilled!(v, unique(f, v; seen))

# Such a collection has nothing to compare, so its item is not computed.
has_under_two(itr) = haslength(itr) && length(itr) < 2

"""
Whether no two items, or results of `f`, are equal.

Example:

    allunique([1, 2, 1])  # => false
"""
function allunique(itr)
    has_under_two(itr) && return true
    seen = Set{eltype(itr)}()
    for (count, x) in enumerate(itr)
        length(push!(seen, x)) == count || return false
    end
    return true
end
allunique(::OrdinalRange) = true
allunique(f, itr) = allunique(Generator(f, itr))

"Whether all items, or results of `f`, are equal."
function allequal(itr)
    has_under_two(itr) && return true
    next = iterate(itr)
    next === nothing && return true
    for x in Rest(itr, next[2])
        isequal(x, next[1]) || return false
    end
    return true
end
allequal(f, itr) = allequal(Generator(f, itr))
