# `BitArray`: what comparisons of whole arrays give. It spends a byte on each element, which makes indexing quick.

export BitArray, BitVector, BitMatrix, trues, falses

"An array of `Bool`s, as `trues`, `falses` and broadcast comparisons make it."
struct BitArray{N} <: AbstractArray{Bool,N}
    elements::Array{Bool,N}

    BitArray{N}(::UndefInitializer, dims...) where {N} = new{N}(Array{Bool,N}(undef, dims...))
end

"A `BitArray` of one dimension."
const BitVector = BitArray{1}

"A `BitArray` of two dimensions."
const BitMatrix = BitArray{2}

# Takes over the array without copying it.
as_bits(a::Array{Bool,N}) where {N} = new_struct(BitArray{N}, a)

BitArray(::UndefInitializer, dims::Extent...) = falses(dims...)
BitArray(items) = as_bits(collect(Bool, items))
BitArray{N}(::UndefInitializer) where {N} = falses()::BitArray{N}
BitArray{1}() = falses(0)

function BitArray{N}(items) where {N}
    bits = BitArray(items)
    ndims(bits) == N || throw(DimensionMismatch("cannot make a BitArray{$N} from items of $(ndims(bits)) dimensions"))
    return bits
end

"A `BitArray` in which every element is `false`."
falses(dims::Extent...) = as_bits(zeros(Bool, dims...))

"A `BitArray` in which every element is `true`."
trues(dims::Extent...) = as_bits(fill(true, dims...))

elements(bits::BitArray) = getfield(bits, :elements)
storage_root(bits::BitArray) = elements(bits)
IndexStyle(::Type{<:BitArray}) = IndexLinear()

@primitive begin
    size(bits::BitArray) = size(elements(bits))
    length(bits::BitArray) = array_length(getfield(bits, :elements))
    iterate(bits::BitArray, i::Int = 1) = iterate(getfield(bits, :elements), i)
    copy(bits::BitArray) = as_bits(copy(elements(bits)))
    getindex(bits::BitArray, i::Int) =
        1 <= i <= length(bits) ? array_get(getfield(bits, :elements), i) : throw(BoundsError(bits, (i,)))
end

function setindex!(bits::BitArray, x, i::Int)
    1 <= i <= length(bits) || throw(BoundsError(bits, (i,)))
    array_set!(getfield(bits, :elements), x isa Bool ? x : convert(Bool, x), i)
    return bits
end

push!(bits::BitVector, x) = (push!(elements(bits), x); bits)
fill!(bits::BitArray, x) = (fill!(elements(bits), x); bits)
similar(::BitArray, ::Type{Bool}, dims::Dims) = falses(dims)
reshaped(bits::BitArray, dims::Dims) = as_bits(reshaped(elements(bits), dims))
convert(::Type{B}, a::AbstractArray) where {B<:BitArray} = a isa B ? a : B(a)

copy_elements!(dest::BitArray, at::Int, source::BitArray, source_at::Int, count::Int) =
    (array_copy!(elements(dest), at, elements(source), source_at, count); dest)

# Shifting right moves the elements towards the end.
>>(bits::BitVector, n::Int) = BitVector(Bool[get(bits, i - n, false) for i in eachindex(bits)])
>>>(bits::BitVector, n::Int) = bits >> n
<<(bits::BitVector, n::Int) = bits >> -n
