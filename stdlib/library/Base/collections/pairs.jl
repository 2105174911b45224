# `Pair`, and the view of an indexed collection as a dictionary.

export Pair, =>, pairs, keys, values

"""
Two values that belong together, written `first => second`.

Example:

    (:a => 1).second  # => 1
"""
struct Pair{A,B}
    first::A
    second::B
end

"Makes a `Pair`."
const (=>) = Pair

@primitive begin
    getindex(p::Pair, i::Int) = getfield(p, i)
    first(p::Pair) = getfield(p, 1)
    last(p::Pair) = getfield(p, 2)
    length(::Pair) = 2
    firstindex(::Pair) = 1
    lastindex(::Pair) = 2
    iterate(p::Pair, i::Int = 1) = i > 2 ? nothing : (getfield(p, i), i + 1)
    reverse(p::Pair{A,B}) where {A,B} = Pair{B,A}(p.second, p.first)
end

getindex(p::Pair, i::Real) = getfield(p, convert(Int, i))
eltype(::Type{Pair{A,B}}) where {A,B} = Union{A,B}
convert(::Type{Pair{A,B}}, p::Pair) where {A,B} = p isa Pair{A,B} ? p : Pair{A,B}(p.first, p.second)
promote_rule(::Type{Pair{A,B}}, ::Type{Pair{C,D}}) where {A,B,C,D} = Pair{promote_type(A, C),promote_type(B, D)}

==(p::Pair, q::Pair) = (p.first == q.first) & (p.second == q.second)
isequal(p::Pair, q::Pair) = isequal(p.first, q.first) && isequal(p.second, q.second)
isless(p::Pair, q::Pair) = isequal(p.first, q.first) ? isless(p.second, q.second) : isless(p.first, q.first)
hash(p::Pair, h::UInt) = hash(p.second, hash(p.first, h))

"""
The keys of a dictionary, or the indices of another collection.

Example:

    collect(keys(Dict(:a => 1)))  # => [:a]
"""
function keys end

"""
The values of a dictionary or a named tuple. Any other collection is its own values.

Example:

    sum(values(Dict(:a => 1, :b => 2)))  # => 3
"""
values(itr) = itr

# A named tuple knows its keys, so it has `nothing` for them.
struct Pairs{K,V,I,A} <: AbstractDict{K,V}
    data::A
    indices::I
end

"""
The `key => value` pairs of a collection.

Example:

    [k for (k, v) in pairs((a = 1, b = 2))]  # => [:a, :b]
"""
pairs(collection) = Generator(Pair, keys(collection), values(collection))
pairs(d::AbstractDict) = d
pairs(nt::NamedTuple) = Pairs{Symbol,eltype(nt),Nothing,typeof(nt)}(nt, nothing)
pairs(items::Union{Tuple,AbstractArray}) = Pairs(items, keys(items))
pairs(style::IndexStyle, a::AbstractArray) =
    Pairs(a, style isa IndexLinear ? LinearIndices(a) : CartesianIndices(a))

Pairs(items::A, indices::I) where {A,I} = Pairs{eltype(I),eltype(A),I,A}(items, indices)

values(p::Pairs) = getfield(p, :data)
keys(p::Pairs) = getfield(p, :indices)
keys(p::Pairs{Symbol,<:Any,Nothing}) = keys(values(p))
length(p::Pairs) = length(keys(p))
size(p::Pairs) = size(keys(p))
IteratorSize(::Type{<:Pairs{<:Any,<:Any,I,A}}) where {I,A} = A <: AbstractArray ? IteratorSize(I) : HasLength()
haskey(p::Pairs, key) = key in keys(p)
getindex(p::Pairs, key) = values(p)[key]
get(p::Pairs, key, default) = haskey(p, key) ? p[key] : default

function setindex!(p::Pairs, x, key)
    values(p)[key] = x
    return p
end

function iterate(p::Pairs{K,V}, state...) where {K,V}
    next = iterate(keys(p), state...)
    next === nothing && return nothing
    return Pair{K,V}(next[1], p[next[1]]), next[2]
end
