# What every array can do, given `size` and `getindex`. The indices of each dimension start at 1.

export AbstractVector, AbstractMatrix, AbstractVecOrMat, IndexStyle, IndexLinear, IndexCartesian
export size, ndims, axes, eachindex, firstindex, lastindex, similar, empty, parent, stride, strides, promote_shape
export DenseVector, DenseMatrix, DenseVecOrMat, StridedArray, StridedVector, StridedMatrix, StridedVecOrMat

"An array of one dimension."
const AbstractVector{T} = AbstractArray{T,1}

"An array of two dimensions."
const AbstractMatrix{T} = AbstractArray{T,2}

"An array of one or two dimensions."
const AbstractVecOrMat{T} = Union{AbstractArray{T,1},AbstractArray{T,2}}

"A vector whose elements lie together in memory."
const DenseVector{T} = DenseArray{T,1}

"A matrix whose elements lie together in memory."
const DenseMatrix{T} = DenseArray{T,2}

"A dense array, or a view of one whose elements are evenly spaced in each dimension."
const StridedArray{T,N} = Union{
    DenseArray{T,N},
    SubArray{T,N,<:DenseArray,<:Tuple{Vararg{Union{Int,AbstractRange{Int}}}}},
    ReshapedArray{T,N,<:SubArray{T,<:Any,<:DenseArray,<:Any,true}},
    ReinterpretArray{T,N,<:Any,<:DenseArray},
}

"A `StridedArray` of one dimension."
const StridedVector{T} = StridedArray{T,1}

"A `StridedArray` of two dimensions."
const StridedMatrix{T} = StridedArray{T,2}
"A `DenseVector` or a `DenseMatrix`."
const DenseVecOrMat{T} = Union{DenseArray{T,1},DenseArray{T,2}}
"A `StridedVector` or a `StridedMatrix`."
const StridedVecOrMat{T} = Union{StridedArray{T,1},StridedArray{T,2}}

"How a type of array likes to be indexed: `IndexLinear()` or `IndexCartesian()`."
abstract type IndexStyle end

"The style of an array whose `getindex` takes one index, which counts through all elements."
struct IndexLinear <: IndexStyle end

"The style of an array whose `getindex` takes an index for each dimension. It is the default."
struct IndexCartesian <: IndexStyle end

IndexStyle(a::AbstractArray) = IndexStyle(typeof(a))
IndexStyle(::Type{<:AbstractArray}) = IndexCartesian()
IndexStyle(a::AbstractArray, b::AbstractArray, others::AbstractArray...) =
    IndexStyle(a) isa IndexLinear ? IndexStyle(b, others...) : IndexCartesian()

is_linear(a::AbstractArray) = a isa AbstractVector || IndexStyle(a) isa IndexLinear

eltype(::Type{<:AbstractArray{T}}) where {T} = T
keytype(a::AbstractArray) = keytype(typeof(a))
keytype(::Type{<:AbstractArray{<:Any,N}}) where {N} = N == 1 ? Int : CartesianIndex{N}
valtype(a::Union{AbstractArray,Type{<:AbstractArray}}) = eltype(a)
IteratorSize(::Type{<:AbstractArray{<:Any,N}}) where {N} = HasShape{N}()

"""
The number of dimensions of an array.

Example:

    ndims([1 2; 3 4])  # => 2
"""
ndims(::AbstractArray{<:Any,N}) where {N} = N
ndims(::Type{<:AbstractArray{<:Any,N}}) where {N} = N

"""
`size(a[, d])` is a tuple of the lengths of an array's dimensions, or the length of one.

Example:

    size([1 2 3; 4 5 6])  # => (2, 3)
    size([1 2 3; 4 5 6], 2)  # => 3
"""
size(a::AbstractArray, d) = d < 1 ? no_such_dimension(d) : d <= ndims(a) ? size(a)[d] : 1

no_such_dimension(d) = throw(ArgumentError("dimension must be at least 1, got $d"))

length(a::AbstractArray) = element_count(size(a))
isempty(a::AbstractArray) = length(a) == 0

element_count(::Tuple{}) = 1
element_count(dims::Tuple) = dims[1] * element_count(tuple_tail(dims))

"""
`axes(a[, d])` is a tuple of the valid indices of each dimension, or those of one.

Example:

    collect(axes([1 2 3; 4 5 6], 2))  # => [1, 2, 3]
"""
axes(a) = axes_of(size(a))
axes(a, d) = d < 1 ? no_such_dimension(d) : d <= length(axes(a)) ? axes(a)[d] : OneTo(1)

axes_of(::Tuple{}) = ()
axes_of(dims::Tuple) = (OneTo(dims[1]), axes_of(tuple_tail(dims))...)

"Whether some dimension of one of the arrays has a first index other than 1."
has_offset_axes() = false
has_offset_axes(a, others...) = !starts_at_one(axes(a)) || has_offset_axes(others...)

starts_at_one(ranges::Tuple) =
    ranges isa Tuple{Vararg{OneTo}} || (first(ranges[1]) == 1 && starts_at_one(tuple_tail(ranges)))

"Throws if one of the arrays has offset axes."
require_one_based_indexing(arrays...) = !has_offset_axes(arrays...) || no_offset_axes()

no_offset_axes() = throw(ArgumentError("arrays whose indices don't start at 1 are not part of Fourtrack"))

lengths_of(::Tuple{}) = ()
lengths_of(parts::Tuple) = (Int(length(parts[1])), lengths_of(tuple_tail(parts))...)

"The first index of a collection, or of one of its dimensions. `begin` stands for it in brackets."
firstindex(a::AbstractArray) = (require_one_based_indexing(a); 1)
@primitive firstindex(::Array) = 1
firstindex(a, d) = first(axes(a, d))

"""
The last index of a collection, or of one of its dimensions. `end` stands for it in brackets.

Example:

    lastindex([7, 8, 9])  # => 3
"""
lastindex(a::AbstractArray) = (require_one_based_indexing(a); length(a))
lastindex(a, d) = last(axes(a, d))

"""
The indices of all elements, of the kind that is fastest for the arrays, which must agree in size.

Example:

    [i for i in eachindex(["a", "b"])]  # => [1, 2]
"""
eachindex(a::AbstractArray) = is_linear(a) ? OneTo(lastindex(a)) : CartesianIndices(a)
eachindex(::IndexLinear, a::AbstractArray) = OneTo(length(a))
eachindex(::IndexCartesian, a::AbstractArray) = CartesianIndices(a)
eachindex(collection) = keys(collection)

function eachindex(a::AbstractArray, b::AbstractArray, others::AbstractArray...)
    mine, theirs = eachindex(a), eachindex(b, others...)
    agree = mine isa OneTo && theirs isa OneTo ? length(a) == length(b) : size(a) == size(b)
    agree || throw(DimensionMismatch("all inputs to eachindex must have the same indices"))
    return mine isa OneTo ? theirs : mine
end

function eachindex(style::IndexStyle, a::AbstractArray, b::AbstractArray, others::AbstractArray...)
    mine = eachindex(style, a)
    size(mine) == size(eachindex(style, b, others...)) ||
        throw(DimensionMismatch("all inputs to eachindex must have the same indices"))
    return mine
end

keys(a::AbstractArray) = a isa AbstractVector ? LinearIndices(a) : CartesianIndices(a)

@inline function iterate(a::AbstractArray, state...)
    next = iterate(eachindex(a), state...)
    return next === nothing ? nothing : (a[next[1]], next[2])
end

nextind(::Union{AbstractArray,Tuple}, i::Integer) = Int(i) + 1
prevind(::Union{AbstractArray,Tuple}, i::Integer) = Int(i) - 1
nextind(a::AbstractArray{<:Any,N}, index::CartesianIndex{N}) where {N} =
    CartesianIndex(subscripts_at(size(a), linear_index(size(a), index.I) + 1))
prevind(a::AbstractArray{<:Any,N}, index::CartesianIndex{N}) where {N} =
    CartesianIndex(subscripts_at(size(a), linear_index(size(a), index.I) - 1))
reverseind(v::AbstractVector, i::Integer) = lastindex(v) - i + 1

first(a::AbstractArray) = is_linear(a) || isempty(a) ? a[1] : a[first(eachindex(a))]
first(v::AbstractVector, n::Integer) = v[1:Int(min(checked_count(n), checked_length(v)))]
last(v::AbstractVector, n::Integer) = v[max(size(v, 1) - checked_count(n), 0)+1:size(v, 1)]

"""
`similar(a, [T,] [dims...])` is a mutable array like `a` whose elements are yet to be set.

Example:

    typeof(similar([1, 2], Float64))  # => Vector{Float64}
"""
similar(a::AbstractArray, ::Type{T}, dims::Dims) where {T} = Array{T}(undef, dims)
similar(a::AbstractArray) = similar(a, eltype(a))
similar(a::AbstractArray, ::Type{T}) where {T} = similar(a, T, to_shape(axes(a)))
similar(a::AbstractArray, dim::Extent, dims::DimOrInd...) = similar(a, eltype(a), shape_of((dim, dims...)))
similar(a::AbstractArray, ::Type{T}, dim::DimOrInd, dims::DimOrInd...) where {T} =
    similar(a, T, to_shape((dim, dims...)))
similar(a::AbstractArray, ::Type{T}, dims::PlainShape) where {T} = similar(a, T, to_shape(dims))
similar(::Type{A}, dims::DimOrInd...) where {A<:AbstractArray} = similar(A, to_shape(dims))
similar(::Type{A}, dims::PlainShape) where {A<:AbstractArray} = similar(A, to_shape(dims))
similar(::Type{A}, dims::Dims) where {A<:AbstractArray} = A(undef, dims)

const PlainShape = Tuple{Union{Integer,OneTo},Vararg{Union{Integer,OneTo}}}

"An empty collection of the same kind, for the same or other types of items."
empty(v::AbstractVector, ::Type{T} = eltype(v)) where {T} = similar(v, T, (0,))
empty(::Tuple) = ()

# The items, in the kind of array that `similar` makes for `model`.
function made_like(model::AbstractArray, items::Array)
    (model isa Array || (eltype(items) !== Bool && storage_root(model) isa Union{Array,AbstractRange})) && return items
    dest = similar(model, eltype(items), size(items))
    return dest isa Array ? items : copyto!(dest, items)
end

"The array that a view or another wrapper shows. Any other array is its own parent."
parent(a::AbstractArray) = a

"How many elements lie between neighbours in each dimension."
strides(a::Array) = ntuple(d -> stride(a, d), Val(ndims(a)))

"How many elements lie between neighbours in dimension `d`."
stride(a::Array, d::Integer) = lane_stride(size(a), d)
stride(a::AbstractArray, d::Integer) = d <= ndims(a) ? strides(a)[d] : sum(map(*, strides(a), size(a)); init = 0)
stride(v::SubArray, d::Integer) = d <= ndims(v) ? strides(v)[d] : ndims(v) == 0 ? 1 : strides(v)[end] * size(v)[end]
function strides(a::Union{ReshapedArray,ReinterpretArray})
    is_linear(parent(a)) || ndims(parent(a)) == 0 || throw(ArgumentError("the elements are not evenly spaced"))
    return ntuple(d -> get(strides(parent(a)), 1, 1) * lane_stride(size(a), d), Val(ndims(a)))
end
strides(v::SubArray) =
    Tuple(step(index) * stride(v.parent, d) for (d, index) in enumerate(v.indices) if !(index isa Int))

lane_stride(dims::Tuple, d::Integer) = d <= 1 || isempty(dims) ? 1 : dims[1] * lane_stride(tuple_tail(dims), d - 1)

# The size of the first array. The others must agree with it, but for trailing dimensions of length 1.
common_size(a) = size(a)
function common_size(a, b, others...)
    mine, theirs = size(a), common_size(b, others...)
    sizes_agree(mine, theirs) || throw(DimensionMismatch("dimensions must match: a has size $mine, b has size $theirs"))
    return length(mine) >= length(theirs) ? mine : theirs
end

"The axes of two arrays, or one of two sizes, which must agree but for trailing dimensions of length 1."
promote_shape(a::AbstractArray, b::AbstractArray) = axes_of(common_size(a, b))
promote_shape(a::Tuple, b::Tuple) = (common_size(CartesianIndices(a), CartesianIndices(b)); length(a) >= length(b) ? a : b)

function sizes_agree(a::Tuple, b::Tuple)
    (isempty(a) || isempty(b)) && return element_count(a) == element_count(b)
    return a[1] == b[1] && sizes_agree(tuple_tail(a), tuple_tail(b))
end

promote_eltype() = Union{}
promote_eltype(a, others...) = promote_type(eltype(a), promote_eltype(others...))

==(a::AbstractArray, b::AbstractArray) = size(a) == size(b) && items_equal(a, b)
isequal(a::AbstractArray, b::AbstractArray) = a === b || (size(a) == size(b) && items_isequal(a, b))
hash(a::AbstractArray, h::UInt) = hash_items(a, hash(size(a), h))

const PlainArray = Union{Array{<:Union{BitReal,Char}},UnitRange{Int},OneTo{Int}}

items_equal(a::PlainArray, b::PlainArray) = agree_at_each_index(==, a, b)
items_isequal(a::PlainArray, b::PlainArray) = agree_at_each_index(isequal, a, b)

# With one index for both arrays, the loop is counted and can run on SIMD lanes.
function agree_at_each_index(agree::F, a::PlainArray, b::PlainArray) where {F}
    for i in 1:length(a)
        agree(a[i], b[i]) || return false
    end
    return true
end
