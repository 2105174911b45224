# Drawing from the built-in types and collections, with the same chance for each value.

draw(rng::AbstractRNG, source) = throw(MethodError(rand, (rng, default_sampler(source))))

draw(rng::AbstractRNG, ::Type{Bool}) = signbit(next_bits(rng) % Int64)
function draw(rng::AbstractRNG, T::Type{<:BitInteger})
    isconcretetype(T) || throw(MethodError(rand, (rng, SamplerType{T}())))
    return type_size(T) > 8 ? (next_bits(rng) % T) << 64 | next_bits(rng) % T : next_bits(rng) % T
end

draw(rng::AbstractRNG, ::Type{Float64}) = draw_fraction(rng, 53)
draw(rng::AbstractRNG, ::Type{Float32}) = Float32(draw_fraction(rng, 24))
draw(rng::AbstractRNG, ::Type{Float16}) = Float16(draw_fraction(rng, 11))

# A number from 0 to below 1 that fits in a significand of so many bits. Julia takes the lowest bits, and one less.
@inline function draw_fraction(rng::AbstractRNG, width::Int)
    has_julia_streams(rng) && return low_bits(next_bits(rng), width - 1) % Int64 * power_of_two(1 - width)
    return (next_bits(rng) >> (64 - width)) % Int64 * power_of_two(-width)
end

low_bits(bits::UInt64, count::Int) = bits & (UInt64(1) << count - 1)

function draw(rng::AbstractRNG, ::Type{BigFloat})
    bits = working_bits()
    return big_float(draw(rng, BigInt(0):BigInt(1)<<bits-1), -bits, bits)
end

# The surrogates are no characters.
function draw(rng::AbstractRNG, ::Type{Char})
    code = rand(rng, 0:0x10f7ff)
    return Char(code < 0xd800 ? code : code + 0x800)
end

draw(rng::AbstractRNG, ::Type{Complex{T}}) where {T} = Complex(rand(rng, T), rand(rng, T))
draw(rng::AbstractRNG, ::Type{Pair{A,B}}) where {A,B} = Pair{A,B}(rand(rng, A), rand(rng, B))
function draw(rng::AbstractRNG, ::Type{T}) where {T<:Tuple}
    return ntuple(i -> rand(rng, fieldtype(T, i)::Type), fieldcount(T))
end

draw(rng::AbstractRNG, items::Union{AbstractArray,Tuple}) = items[rand(rng, firstindex(items):lastindex(items))]

function draw(rng::AbstractRNG, range::AbstractUnitRange{T}) where {T<:Union{BitInteger,BigInt}}
    isempty(range) && throw(ArgumentError("collection must be non-empty"))
    T <: Union{Int128,UInt128,BigInt} && return T(first(range) + draw_up_to(rng, BigInt(last(range)) - first(range)))
    Word = has_julia_streams(rng) && type_size(T) <= 4 ? UInt32 : UInt64
    start = first(range) % Word
    return (start + draw_below(rng, last(range) % Word - start + one(Word))) % T
end

# Lemire's method, which rejects the few products that would bias the result. A limit of 0 stands for the whole type.
function draw_below(rng::AbstractRNG, limit::Word) where {Word<:Union{UInt32,UInt64}}
    while true
        bits = Word === UInt64 ? next_bits(rng) : rand(rng, Word)
        iszero(limit) && return bits
        low = bits * limit
        (low >= limit || low >= rem(-limit, limit)) && return high_product(bits, limit)
    end
end

high_product(a::UInt64, b::UInt64) = mulhi_int(a, b)
high_product(a::UInt32, b::UInt32) = (widemul(a, b) >> 32) % UInt32

function draw_up_to(rng::AbstractRNG, limit::BigInt)
    while true
        candidate = foldl((high, _) -> high << 64 | next_bits(rng), 1:word_count(limit); init = zero(limit))
        candidate >>= 64 * word_count(limit) - top_set_bit(limit)
        candidate <= limit && return candidate
    end
end
