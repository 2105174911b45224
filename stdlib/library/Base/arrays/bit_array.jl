# `BitArray`: what comparisons of whole arrays give. Its elements are the bits of a vector of words.
#
# The first element is the lowest bit of the first word. The bits past the last element are always clear.
# An offset counts bits from 0.

export BitArray, BitVector, BitMatrix, trues, falses

"An array of `Bool`s that takes one bit for each, as `trues`, `falses` and broadcast comparisons make it."
mutable struct BitArray{N} <: AbstractArray{Bool,N}
    const chunks::Vector{UInt64}
    len::Int
    # A vector goes by `len` alone, since it can grow.
    const dims::Dims{N}

    function BitArray{N}(::UndefInitializer, extents...) where {N}
        dims = exactly(Val(N), as_size(extents...))
        any_negative(dims) && throw(ArgumentError("invalid dimensions $dims"))
        return with_chunks(array_new(Vector{UInt64}, words_for(checked_product(dims))), dims)
    end
end

"A `BitArray` of one dimension."
const BitVector = BitArray{1}

"A `BitArray` of two dimensions."
const BitMatrix = BitArray{2}

with_chunks(chunks::Vector{UInt64}, dims::Dims{N}) where {N} = new_struct(BitArray{N}, chunks, element_count(dims), dims)

words_for(count::Int) = (count + 63) >>> 6
low_bits(count::Int) = not_int(shl_int(typemax(UInt64), count))

@primitive as_bits(a::Array{Bool}) = with_chunks(packed_words(a), size(a))

function packed_words(a::Array{Bool})
    words = Vector{UInt64}(undef, words_for(length(a)))
    array_pack!(words, a)
    return words
end

BitArray(::UndefInitializer, dims::Extent...) = (extents = as_size(dims...); BitArray{length(extents)}(undef, extents))
BitArray(items) = items isa BitArray ? copy(items) : as_bits(items isa Array{Bool} ? items : collect(Bool, items))
BitArray{1}() = falses(0)

function BitArray{N}(items) where {N}
    items isa UndefInitializer && return BitArray{N}(undef, ())
    bits = BitArray(items)
    ndims(bits) == N || throw(DimensionMismatch("cannot make a BitArray{$N} from items of $(ndims(bits)) dimensions"))
    return bits
end

"""
A `BitArray` in which every element is `false`.

Example:

    any(falses(3))  # => false
"""
falses(dims::Extent...) = fill!(array_of_shape(BitArray, shape_of(dims)), false)

"""
A `BitArray` in which every element is `true`.

Example:

    count(trues(3))  # => 3
"""
trues(dims::Extent...) = fill!(array_of_shape(BitArray, shape_of(dims)), true)

@primitive begin
    length(bits::BitArray) = getfield(bits, :len)
    size(bits::BitArray) = getfield(bits, :dims)
    size(bits::BitVector) = (getfield(bits, :len),)
    copy(bits::BitArray) = with_chunks(copy(bits.chunks), size(bits))

    function getindex(bits::BitArray, i::Int)
        lt_int(0, i) & le_int(i, getfield(bits, :len)) || throw(BoundsError(bits, (i,)))
        return bit_at(getfield(bits, :chunks), sub_int(i, 1))
    end

    function bit_at(chunks::Vector{UInt64}, offset::Int)
        word = array_get(chunks, add_int(lshr_int(offset, 6), 1))
        return eq_int(and_int(wrap_int(Int, lshr_int(word, and_int(offset, 63))), 1), 1)
    end

    function setindex!(bits::BitArray, x::Bool, i::Int)
        lt_int(0, i) & le_int(i, getfield(bits, :len)) || throw(BoundsError(bits, (i,)))
        chunks, offset = getfield(bits, :chunks), sub_int(i, 1)
        at, bit = add_int(lshr_int(offset, 6), 1), shl_int(0x0000000000000001, and_int(offset, 63))
        word = array_get(chunks, at)
        array_set!(chunks, ifelse(x, or_int(word, bit), and_int(word, not_int(bit))), at)
        return bits
    end

    iterate(bits::BitArray, offset::Int = 0) =
        lt_int(offset, getfield(bits, :len)) ? (bit_at(getfield(bits, :chunks), offset), add_int(offset, 1)) : nothing
end

setindex!(bits::BitArray, x, i::Int) = setindex!(bits, convert(Bool, x)::Bool, i)

size(bits::BitArray, d::Integer) = d < 1 ? throw(BoundsError(size(bits), d)) : get(size(bits), d, 1)
sizeof(bits::BitArray) = sizeof(bits.chunks)
storage_root(bits::BitArray) = bits.chunks
is_set(::BitArray, ::Int) = true
IndexStyle(::Type{<:BitArray}) = IndexLinear()
similar(::BitArray, ::Type{Bool}, dims::Dims) = BitArray(undef, dims)
reshaped(bits::BitArray, dims::Dims) = dims == size(bits) ? bits : with_chunks(bits.chunks, dims)
convert(::Type{B}, a::AbstractArray) where {B<:BitArray} = a isa B ? a : B(a)

fill!(bits::BitArray, x) = (fill!(bits.chunks, convert(Bool, x) ? typemax(UInt64) : 0); clear_surplus!(bits))

function clear_surplus!(bits::BitArray)
    used = length(bits) & 63
    used == 0 || (bits.chunks[end] &= low_bits(used))
    return bits
end

@primitive begin
    # The 64 bits from an offset on.
    @inline function word_at(chunks::Vector{UInt64}, offset::Int)
        at, shift = offset >> 6 + 1, offset & 63
        return lshr_int(chunks[at], shift) | (at < length(chunks) ? shl_int(chunks[at+1], 64 - shift) : zero(UInt64))
    end

    # Stores the lowest `count` bits of a word from an offset on.
    @inline function store_bits!(chunks::Vector{UInt64}, offset::Int, word::UInt64, count::Int)
        at, shift, mask = offset >> 6 + 1, offset & 63, low_bits(count)
        chunks[at] = chunks[at] & ~shl_int(mask, shift) | shl_int(word & mask, shift)
        shift + count > 64 || return chunks
        chunks[at+1] = chunks[at+1] & ~lshr_int(mask, 64 - shift) | lshr_int(word & mask, 64 - shift)
        return chunks
    end

    function copy_elements!(dest::BitArray, at::Int, source::BitArray, source_at::Int, count::Int)
        checkbounds(dest, at:at+count-1)
        checkbounds(source, source_at:source_at+count-1)
        starts = 0:64:count-1
        # Within one array, bits are read before they are overwritten.
        for done in (at > source_at ? reverse(starts) : starts)
            store_bits!(dest.chunks, at - 1 + done, word_at(source.chunks, source_at - 1 + done), min(64, count - done))
        end
        return dest
    end

    function fill_range!(bits::BitArray, x::Bool, part::AbstractUnitRange{Int})
        for i in first(part):64:last(part)
            store_bits!(bits.chunks, i - 1, x ? typemax(UInt64) : zero(UInt64), min(64, last(part) - i + 1))
        end
        return bits
    end

    function set_length!(bits::BitVector, count::Int)
        resize!(bits.chunks, words_for(count))
        bits.len = count
        return clear_surplus!(bits)
    end

    function open_gap!(bits::BitVector, at::Int, count::Int)
        old = length(bits)
        1 <= at <= old + 1 || throw(BoundsError(bits, (at,)))
        set_length!(bits, checked_add(old, count))
        return at > old ? bits : copy_elements!(bits, at + count, bits, at, old - at + 1)
    end

    function close_gap!(bits::BitVector, at::Int, count::Int)
        checkbounds(bits, at:at+count-1)
        later = length(bits) - (at + count) + 1
        later > 0 && copy_elements!(bits, at, bits, at + count, later)
        return set_length!(bits, length(bits) - count)
    end
end

function push!(bits::BitVector, x)
    item, count = convert(Bool, x), length(bits)
    count & 63 == 0 && array_push!(bits.chunks, zero(UInt64))
    bits.len = count + 1
    return setindex!(bits, item, count + 1)
end

function append!(bits::BitVector, items::BitArray)
    at, count = length(bits) + 1, length(items)
    return copy_elements!(open_gap!(bits, at, count), at, items, 1, count)
end

sizehint!(bits::BitVector, n::Integer; first::Bool = false, shrink::Bool = true) =
    (array_reserve!(bits.chunks, words_for(Int(n))); bits)

write(io::IO, bits::BitArray) = write(io, bits.chunks)

function read!(io::Readable, bits::BitArray)
    stored = copy(read!(io, bits.chunks))
    clear_surplus!(bits).chunks == stored || throw(DimensionMismatch("the stream holds more bits than the array"))
    return bits
end
