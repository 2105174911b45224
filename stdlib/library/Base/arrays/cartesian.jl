# Positions in arrays of several dimensions, and their conversion to and from linear indices.

export CartesianIndex, CartesianIndices, LinearIndices

"One index for each of `N` dimensions, as a single value."
struct CartesianIndex{N}
    I::NTuple{N,Int}

    CartesianIndex{N}(subscripts::NTuple{N,Integer}) where {N} = new{N}(subscripts)
end

@primitive begin
    CartesianIndex(subscripts::Dims{N}) where {N} = new_struct(CartesianIndex{N}, subscripts)
    CartesianIndex(subscripts::Vararg{Int,N}) where {N} = new_struct(CartesianIndex{N}, subscripts)
    (::Type{Tuple})(index::CartesianIndex) = getfield(index, :I)
    getindex(index::CartesianIndex, d::Integer) = index.I[d]
    length(index::CartesianIndex) = length(index.I)

    +(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = CartesianIndex(map(+, a.I, b.I))
    -(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = CartesianIndex(map(-, a.I, b.I))
    +(index::CartesianIndex) = index
    -(index::CartesianIndex) = CartesianIndex(map(-, index.I))
    *(n::Integer, index::CartesianIndex) = CartesianIndex(map(i -> n * i, index.I))
    *(index::CartesianIndex, n::Integer) = n * index
    min(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = CartesianIndex(map(min, a.I, b.I))
    max(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = CartesianIndex(map(max, a.I, b.I))
    ==(a::CartesianIndex, b::CartesianIndex) = a === b
    isless(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = isless(reverse(a.I), reverse(b.I))
    hash(index::CartesianIndex, h::UInt) = hash(index.I, ~h)
end

CartesianIndex(subscripts::Tuple{Vararg{Union{Integer,CartesianIndex}}}) =
    CartesianIndex(as_size(spread_indices(subscripts)))
CartesianIndex(subscripts::Union{Integer,CartesianIndex}...) = CartesianIndex(subscripts)
CartesianIndex{N}(subscripts::Integer...) where {N} = CartesianIndex{N}(subscripts)

# Subscripts that are left out are 1.
function CartesianIndex{N}(subscripts::Tuple{Vararg{Integer}}) where {N}
    length(subscripts) <= N || throw(ArgumentError("input tuple of length $(length(subscripts)), requested $N"))
    return CartesianIndex(padded_like(repeated_tuple(1, Val(N)), subscripts))
end

zero(::Union{CartesianIndex{N},Type{CartesianIndex{N}}}) where {N} = CartesianIndex(repeated_tuple(0, Val(N)))
oneunit(::Union{CartesianIndex{N},Type{CartesianIndex{N}}}) where {N} = CartesianIndex(repeated_tuple(1, Val(N)))
setindex(index::CartesianIndex, i::Integer, d::Integer) = CartesianIndex(setindex(index.I, i, d))
one(index::Union{CartesianIndex,Type{<:CartesianIndex}}) = oneunit(index)
convert(::Type{T}, index::CartesianIndex) where {T<:Tuple} = convert(T, index.I)
convert(::Type{T}, index::CartesianIndex{1}) where {T<:Number} = convert(T, index[1])
iterate(::CartesianIndex) = error("a CartesianIndex `I` cannot be iterated: use `Tuple(I)`")
show(io::IO, index::CartesianIndex) = print(io, "CartesianIndex(", join(index.I, ", "), length(index) == 1 ? ",)" : ")")

@primitive repeated_tuple(x, count::Val) = ntuple(_ -> x, count)

"""
The `CartesianIndex` of each element of an array, or of each combination of some ranges.

Example:

    Tuple(CartesianIndices((2, 3))[3])  # => (1, 2)
"""
struct CartesianIndices{N,R<:Tuple} <: AbstractArray{CartesianIndex{N},N}
    indices::R
end

CartesianIndices(a::AbstractArray) = CartesianIndices(axes(a))
CartesianIndices(corner::CartesianIndex) = CartesianIndices(corner.I)
CartesianIndices(ranges::NTuple{N,OrdinalRange{Int}}) where {N} = CartesianIndices{N,typeof(ranges)}(ranges)
@primitive CartesianIndices(extents::Tuple) = CartesianIndices(map(as_axis, extents))

convert(::Type{CartesianIndices{N,R}}, box::CartesianIndices{N}) where {N,R} = CartesianIndices(convert(R, box.indices))
promote_rule(::Type{CartesianIndices{N,R}}, ::Type{CartesianIndices{N,S}}) where {N,R,S} =
    CartesianIndices{N,promote_fields(R, S)}
promote_fields(R::Type, S::Type) = Tuple{map(promote_type, fieldtypes(R), fieldtypes(S))...}

as_axis(n::Integer) = OneTo(Int(n))
as_axis(r::AbstractUnitRange{<:Integer}) = r isa AbstractUnitRange{Int} ? r : Int(first(r)):Int(last(r))
as_axis(r::OrdinalRange{<:Integer}) = Int(first(r)):Int(step(r)):Int(last(r))

@primitive begin
    (::Colon)(low::CartesianIndex{N}, high::CartesianIndex{N}) where {N} = CartesianIndices(map(:, low.I, high.I))
    (::Colon)(low::CartesianIndex{N}, step::CartesianIndex{N}, high::CartesianIndex{N}) where {N} =
        CartesianIndices(map(:, low.I, step.I, high.I))

    size(box::CartesianIndices) = lengths_of(box.indices)
    first(box::CartesianIndices) = CartesianIndex(map(first, box.indices))
    step(box::CartesianIndices) = CartesianIndex(map(step, box.indices))
    last(box::CartesianIndices) = CartesianIndex(map(last, box.indices))
    reverse(box::CartesianIndices; dims = :) =
        CartesianIndices(dims isa Colon ? map(reverse, box.indices) : reversed_among(box.indices, dims))
    in(index::CartesianIndex{N}, box::CartesianIndices{N}) where {N} = each_within(index.I, box.indices)
    intersect(a::CartesianIndices{N}, b::CartesianIndices{N}) where {N} =
        CartesianIndices(map(intersect, a.indices, b.indices))

    function getindex(box::CartesianIndices{N}, subscripts::Vararg{Int,N}) where {N}
        checkbounds(box, subscripts...)
        return CartesianIndex(map(value_at, box.indices, subscripts))
    end

    selection(box::CartesianIndices{N}, picks::Vararg{OrdinalRange,N}) where {N} =
        CartesianIndices(map(getindex, box.indices, picks))
    selection(box::CartesianIndices{0}, ::CartesianIndices{0}) = box
    copy(box::CartesianIndices) = box

    iterate(box::CartesianIndices) = isempty(box) ? nothing : (first(box), first(box))

    @inline function iterate(box::CartesianIndices, previous::CartesianIndex)
        next = successor(previous.I, box.indices)
        return next === nothing ? nothing : (CartesianIndex(next), CartesianIndex(next))
    end

    shifted(box::CartesianIndices{N}, by::CartesianIndex{N}) where {N} =
        CartesianIndices(map((r, n) -> shifted(+, r, n), box.indices, by.I))
end

function reversed_among(ranges::Tuple, dims)
    all(in(eachindex(ranges)), dims) && allunique(dims) || throw(ArgumentError("invalid dimensions $dims to reverse"))
    return ntuple(d -> d in dims ? reverse(ranges[d]) : ranges[d], length(ranges))
end

each_within(::Tuple{}, ::Tuple{}) = true
each_within(subscripts::Tuple, ranges::Tuple) =
    subscripts[1] in ranges[1] && each_within(tuple_tail(subscripts), tuple_tail(ranges))

# The first subscript is tested first, so that the optimizer finds an inner loop that counts.
successor(::Tuple{}, ::Tuple{}) = nothing
@inline function successor(subscripts::Tuple, ranges::Tuple)
    subscripts[1] == last(ranges[1]) || return (subscripts[1] + step(ranges[1]), tuple_tail(subscripts)...)
    later = successor(tuple_tail(subscripts), tuple_tail(ranges))
    return later === nothing ? nothing : (first(ranges[1]), later...)
end

broadcasted(::DefaultArrayStyle, ::typeof(+), box::CartesianIndices{N}, by::Ref{CartesianIndex{N}}) where {N} =
    shifted(box, by[])
broadcasted(::DefaultArrayStyle, ::typeof(+), by::Ref{CartesianIndex{N}}, box::CartesianIndices{N}) where {N} =
    shifted(box, by[])
broadcasted(::DefaultArrayStyle, ::typeof(-), box::CartesianIndices{N}, by::Ref{CartesianIndex{N}}) where {N} =
    shifted(box, -by[])

@primitive show(io::IO, box::CartesianIndices) =
    print(io, "CartesianIndices(", map(r -> r isa OneTo ? length(r) : r, box.indices), ')')
show(io::IO, ::PlainText, box::CartesianIndices) = show(io, box)

"The linear index of each element of an array, in the array's shape."
struct LinearIndices{N,R<:Tuple} <: AbstractArray{Int,N}
    indices::R
end

LinearIndices(a::AbstractArray) = LinearIndices(a isa CartesianIndices ? a.indices : axes(a))
function LinearIndices(extents::Tuple)
    ranges = CartesianIndices(extents).indices
    ranges isa Tuple{Vararg{AbstractUnitRange}} || throw(ArgumentError("linear indices need ranges with steps of 1"))
    return LinearIndices{length(ranges),typeof(ranges)}(ranges)
end

convert(::Type{LinearIndices{N,R}}, indices::LinearIndices{N}) where {N,R} = LinearIndices(convert(R, indices.indices))
promote_rule(::Type{LinearIndices{N,R}}, ::Type{LinearIndices{N,S}}) where {N,R,S} = LinearIndices{N,promote_fields(R, S)}
IndexStyle(::Type{<:LinearIndices}) = IndexLinear()
size(indices::LinearIndices) = lengths_of(indices.indices)
getindex(indices::LinearIndices, i::Int) = (checkbounds(indices, i); i)
selection(indices::LinearIndices, picks::OrdinalRange) = picks isa Slice ? collect(picks) : (1:length(indices))[picks]
copy(indices::LinearIndices) = indices
first(::LinearIndices) = 1
last(indices::LinearIndices) = length(indices)
iterate(indices::LinearIndices, i::Int = 1) = i > length(indices) ? nothing : (i, i + 1)
show(io::IO, indices::LinearIndices) = print(io, "LinearIndices(", indices.indices, ')')
reverse(indices::LinearIndices{1}) = length(indices):-1:1

# The linear index for subscripts that lie within `dims`. Either may have further entries, which are 1.
linear_index(dims::Tuple, subscripts::Tuple) =
    isempty(dims) || isempty(subscripts) ? 1 :
        subscripts[1] + dims[1] * (linear_index(tuple_tail(dims), tuple_tail(subscripts)) - 1)

# The inverse of `linear_index`.
subscripts_at(::Tuple{}, ::Int) = ()
subscripts_at(::Tuple{Any}, i::Int) = (i,)
subscripts_at(dims::Tuple, i::Int) =
    (rem(i - 1, dims[1]) + 1, subscripts_at(tuple_tail(dims), div(i - 1, dims[1]) + 1)...)

# Exactly one subscript for each dimension, from a linear index or any number of valid subscripts.
full_subscripts(dims::Tuple, subscripts::Tuple) =
    length(subscripts) == 1 ? subscripts_at(dims, subscripts[1]) : padded_like(dims, subscripts)

padded_like(::Tuple{}, ::Tuple) = ()
padded_like(model::Tuple, items::Tuple) =
    isempty(items) ? (1, padded_like(tuple_tail(model), ())...) :
        (items[1], padded_like(tuple_tail(model), tuple_tail(items))...)
