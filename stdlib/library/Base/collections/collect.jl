# Turning iterators into arrays: `collect`, comprehensions, `map` and `filter`.
#
# Where the iterator names no element type, the array starts with the type of the first item, and is replaced by a
# wider one whenever an item doesn't fit. Only an empty result asks inference.

export collect, map, map!, filter, filter!

"""
    collect([T,] collection)

An array of the items, in the collection's shape if it has one.

Example:

    collect(1:2:7)  # => [1, 3, 5, 7]
"""
collect(itr) = IteratorEltype(itr) isa HasEltype ? collect(eltype(itr), itr) : collect_by_value(itr)
collect(a::Array) = copy(a)

# Here and below, a turn stores the item that it has fetched, so that `ParallelLoop` finds the turns independent.
function collect(::Type{T}, itr) where {T}
    dest, next = array_for(T, itr), iterate(itr)
    next === nothing && return trimmed!(dest, 0)
    count, state = 1, next[2]
    store_item!(dest, convert(T, next[1]), 1, itr)
    while (next = iterate(itr, state)) !== nothing
        store_item!(dest, convert(T, next[1]), count += 1, itr)
        state = next[2]
    end
    return trimmed!(dest, count)
end

function array_for(::Type{T}, itr) where {T}
    trait = IteratorSize(itr)
    trait isa IsInfinite && throw(ArgumentError("cannot collect the items of an infinite iterator"))
    return trait isa SizeUnknown ? array_new(Vector{T}, 0) : Array{T}(undef, known_size(itr))
end

store_item!(dest::Array, x, i::Int, itr) =
    IteratorSize(itr) isa SizeUnknown ? array_push!(dest, x) : array_set!(dest, x, i)

# The source may have shrunk since it gave its length.
trimmed!(dest::Vector, count::Int) = count < length(dest) ? resize!(dest, count) : dest
trimmed!(dest::Array, ::Int) = dest

function collect_by_value(itr)
    next = iterate(itr)
    next === nothing && return array_for(inferred_eltype(itr), itr)
    dest = array_for(typeof(next[1]), itr)
    store_item!(dest, next[1], 1, itr)
    return collect_remaining!(dest, 1, itr, next[2])
end

function collect_remaining!(dest::Array{T}, count::Int, itr, state) where {T}
    while (next = iterate(itr, state)) !== nothing
        x, state = next[1], next[2]
        x isa T || return collect_wider(dest, count, x, itr, state)
        store_item!(dest, x, count += 1, itr)
    end
    return trimmed!(dest, count)
end

# Goes on in a copy that can hold `x` too.
function collect_wider(narrow::Array{T}, count::Int, x, itr, state) where {T}
    wide = similar(narrow, promote_typejoin(T, typeof(x)))
    copyto!(wide, 1, narrow, 1, count)
    return collect_remaining!(store_item!(wide, x, count + 1, itr), count + 1, itr, state)
end

function inferred_eltype(itr)
    T = item_type(itr)
    return T isa Union ? joined_members(T) : T
end

item_type(itr) = IteratorEltype(itr) isa HasEltype ? eltype(itr) : return_type(first, Tuple{typeof(itr)})

function item_type(g::Generator{I,F}) where {I,F}
    T = item_type(g.iter)
    return T === Union{} ? T : return_type(applied, Tuple{F,T})
end

"The type that `f` gives for arguments of these types, as far as inference can tell."
promote_op(f, types::Type...) = return_type(f, Tuple{types...})

@primitive joined_members(U::Type) = foldl(promote_typejoin, union_members(U))

# The element type for values of both types. `Nothing` and `Missing` stay apart in a union.
promote_typejoin(::Type{A}, ::Type{B}) where {A,B} = B <: A ? A : A <: B ? B : join_unrelated(A, B)

@primitive function join_unrelated(A::Type, B::Type)
    present = typejoin(without_member(A, Absent), without_member(B, Absent))
    return Union{present,Nothing <: Union{A,B} ? Nothing : Union{},Missing <: Union{A,B} ? Missing : Union{}}
end

const Absent = Union{Nothing,Missing}

"""
The results of `f` on each item, or on the matching items of several collections.

Example:

    map(x -> 2x, [1, 2])  # => [2, 4]
    map(+, [1, 2], [10, 20])  # => [11, 22]
"""
map(f, itr) = collect(Generator(f, itr))
map(f, a, b, others...) = collect(Generator(f, a, b, others...))
map(f, a::AbstractArray) = in_kind_of(a, collect(Generator(f, a)))
map(f, x::Number, others::Number...) = f(x, others...)
map(f, ::AbstractDict) = error("map is not defined on dictionaries")
map(f, ::AbstractSet) = error("map is not defined on sets")

# The result of mapping or filtering `model`, given its items.
in_kind_of(::Union{Array,AbstractRange}, items::Array) = items
in_kind_of(model::AbstractArray, items::Array) = made_like(model, items)

"Stores the results of `f` on the items of the sources in `dest`."
function map!(f, dest::AbstractArray, source::AbstractArray, others::AbstractArray...)
    sources = zip(source, others...)
    if is_linear(dest) && all(is_linear, sources.sources)
        for i in 1:min(length(dest), length(sources))
            dest[i] = f(items_at(sources.sources, i)...)
        end
    else
        for (i, items) in zip(eachindex(dest), sources)
            dest[i] = f(items...)
        end
    end
    return dest
end
map!(f, a::AbstractArray) = map!(f, a, a)

items_at(::Tuple{}, ::Int) = ()
items_at(arrays::Tuple, i::Int) = (arrays[1][i], items_at(tuple_tail(arrays), i)...)

"""
The items for which `f` is true, in a collection of the same kind.

Example:

    filter(isodd, 1:6)  # => [1, 3, 5]
"""
filter(f, a::AbstractArray) = in_kind_of(a, collect(eltype(a), Filter(f, a)))
filter(f, v::Vector{T}) where {T} = isbitstype(T) ? filter!(f, copy(v)) : collect(T, Filter(f, v))
filter(f) = Fix1(filter, f)

"""
Removes the items for which `f` is false.

Example:

    filter!(isodd, [1, 2, 3])  # => [1, 3]
"""
function filter!(f, v::AbstractVector)
    kept = 0
    for x in v
        v[kept+1] = x
        kept += passes(f(x))
    end
    return resize!(v, kept)
end
