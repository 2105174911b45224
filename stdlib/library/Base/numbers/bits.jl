# Integers as strings of bits.

export ~, &, |, xor, ⊻, nand, ⊼, nor, ⊽, <<, >>, >>>, bitrotate, bswap, bitreverse, bitstring, reinterpret
export count_ones, count_zeros, leading_zeros, leading_ones, trailing_zeros, trailing_ones

@primitive begin
    "`~x` flips every bit."
    (~)(x::BitInteger) = not_int(x)

    "`x & y` has the bits that both have."
    (&)(x::T, y::T) where {T<:BitInteger} = and_int(x, y)
    (&)(x::BitInteger, y::BitInteger) = and_int(wrap_together(x, y)...)

    "`x | y` has the bits that either has."
    (|)(x::T, y::T) where {T<:BitInteger} = or_int(x, y)
    (|)(x::BitInteger, y::BitInteger) = or_int(wrap_together(x, y)...)

    """
    `xor(x, y)`, or `x ⊻ y`, has the bits that exactly one has.

    Example:

        xor(6, 3)  # => 5
    """
    xor(x::T, y::T) where {T<:BitInteger} = xor_int(x, y)
    xor(x::BitInteger, y::BitInteger) = xor_int(wrap_together(x, y)...)

    "`x << n` shifts left. A negative `n` shifts right."
    <<(x::BitInteger, n::Int) = le_int(0, n) ? shl_int(x, n) : shift_right(x, neg_int(n))

    "`x >> n` shifts right and keeps the sign. A negative `n` shifts left."
    >>(x::BitInteger, n::Int) = le_int(0, n) ? shift_right(x, n) : shl_int(x, neg_int(n))

    "`x >>> n` shifts right and fills with zeros. A negative `n` shifts left."
    >>>(x::BitInteger, n::Int) = le_int(0, n) ? lshr_int(x, n) : shl_int(x, neg_int(n))

    # An unsigned count has one direction, so these need no branch.
    <<(x::BitInteger, n::Union{UInt8,UInt16,UInt32,UInt64}) = shl_int(x, unsigned_shift_count(n))
    >>(x::BitInteger, n::Union{UInt8,UInt16,UInt32,UInt64}) = shift_right(x, unsigned_shift_count(n))
    >>>(x::BitInteger, n::Union{UInt8,UInt16,UInt32,UInt64}) = lshr_int(x, unsigned_shift_count(n))

    <<(x::Union{Bool,BitInteger}, n::Integer) = +x << shift_count(n)
    >>(x::Union{Bool,BitInteger}, n::Integer) = +x >> shift_count(n)
    >>>(x::Union{Bool,BitInteger}, n::Integer) = +x >>> shift_count(n)

    "`count_ones(x)` is the number of bits that are 1."
    count_ones(x::BitInteger) = ctpop_int(x)

    "`leading_zeros(x)` is the number of 0 bits above the highest 1."
    leading_zeros(x::BitInteger) = ctlz_int(x)

    "`trailing_zeros(x)` is the number of 0 bits below the lowest 1."
    trailing_zeros(x::BitInteger) = cttz_int(x)

    "`reinterpret(T, x)` is the value of type `T` that has the bits of `x`."
    reinterpret(::Type{T}, x::BitReal) where {T<:Union{BitInteger,IEEEFloat}} =
        eq_int(type_size(T), type_size(typeof(x))) ? bitcast(T, x) : sizes_differ(T, x)
end

sizes_differ(T::Type, x::BitReal) = error("cannot reinterpret $(typeof(x)) as $T, which has another size")

reinterpret(::Type{Unsigned}, x::Union{Float16,IEEEFloat}) = float_bits(x)
reinterpret(::Type{Signed}, x::Union{Float16,IEEEFloat}) = signed(float_bits(x))
reinterpret(::Type{Bool}, x::Union{Int8,UInt8}) = isodd(x)

function reinterpret(::Type{T}, x) where {T}
    (nfields(x) > 0 || isconcretetype(T) && fieldcount(T) > 0) && return reinterpreted_fields(T, x)
    return T === Char ? character_of_bits(reinterpret(UInt32, x)) : bitcast(T, x)
end

# Julia keeps the UTF-8 of a character in its bits, from the highest byte down.
function reinterpret(::Type{T}, c::Char) where {T<:Union{Int32,UInt32}}
    return foldl((bits, byte) -> bits << 8 | byte % T, codeunits(string(c)); init = zero(T)) << (32 - 8 * ncodeunits(c))
end
function character_of_bits(bits::UInt32)
    c = String(UInt8[(bits >> shift) % UInt8 for shift in 24:-8:0])[1]
    # All bits set is how Julia spells `typemax(Char)`.
    (reinterpret(UInt32, c) == bits || bits == typemax(UInt32)) && return c
    throw(ArgumentError("a Char of bytes that a string would hold as several, as $(repr(bits)), is not part of Fourtrack"))
end

shift_right(x::BitSigned, n::Int) = ashr_int(x, n)
shift_right(x::BitUnsigned, n::Int) = lshr_int(x, n)
shift_count(n::Integer) = n > 128 ? 128 : n < -128 ? -128 : Int(n)
unsigned_shift_count(n::Unsigned) = wrap_int(Int, min(n, wrap_int(typeof(n), 128)))
top_set_bit(x::BitInteger) = bit_width(x) - leading_zeros(x)
bit_width(x::BitReal) = 8 * type_size(typeof(x))

(&)(x::Integer, y::Integer) = (&)(promote_for(&, x, y)...)
(|)(x::Integer, y::Integer) = (|)(promote_for(|, x, y)...)
xor(x::Integer, y::Integer) = xor(promote_for(xor, x, y)...)
<<(x::Integer, n::Integer) = other_shift(<<, >>, x, n)
>>(x::Integer, n::Integer) = other_shift(>>, <<, x, n)
>>>(x::Integer, n::Integer) = other_shift(>>>, <<, x, n)
(&)(x::Integer) = x
(|)(x::Integer) = x
xor(x::Integer) = x
(&)(a, b, c, others...) = fold_arguments(&, a & b & c, others)
(|)(a, b, c, others...) = fold_arguments(|, a | b | c, others)
xor(a, b, c, others...) = fold_arguments(xor, xor(xor(a, b), c), others)

# A program's own integer needs methods only for a count that is an `Int`, or only for one that is a `UInt`.
function other_shift(shift, opposite, x::Integer, n::Integer)
    n isa UInt && throw(MethodError(shift, (x, n)))
    n isa Int || return shift(x, Int(n))
    return n >= 0 ? shift(x, unsigned(n)) : opposite(x, unsigned(-n))
end

"`nand(x, y)`, or `x ⊼ y`, is `~(x & y)`."
nand(xs...) = ~(&)(xs...)

"`nor(x, y)`, or `x ⊽ y`, is `~(x | y)`."
nor(xs...) = ~(|)(xs...)

"Another name for `xor`."
const ⊻ = xor
"Another name for `nand`."
const ⊼ = nand
"Another name for `nor`."
const ⊽ = nor

"`count_zeros(x)` is the number of bits that are 0."
count_zeros(x::Integer) = count_ones(~x)

"`leading_ones(x)` is the number of 1 bits above the highest 0."
leading_ones(x::Integer) = leading_zeros(~x)

"`trailing_ones(x)` is the number of 1 bits below the lowest 0."
trailing_ones(x::Integer) = trailing_zeros(~x)

"`bitrotate(x, n)` shifts left, and brings the bits that fall out back in at the right."
@primitive function bitrotate(x::BitInteger, n::Integer)
    left = (n % Int) & (bit_width(x) - 1)
    return shl_int(x, left) | lshr_int(x, bit_width(x) - left)
end

"`bswap(x)` reverses the bytes of an integer."
bswap(x::BitInteger) = reverse_groups(x, 8)

"`bitreverse(x)` reverses the bits of an integer."
bitreverse(x::BitInteger) = reverse_groups(x, 1)

function reverse_groups(x::BitInteger, width::Int)
    reversed, mask = zero(x), ~(~zero(x) << width)
    for _ in 1:div(bit_width(x), width)
        reversed = reversed << width | x & mask
        x >>>= width
    end
    return reversed
end

"`bitstring(x)` spells out the bits of a number."
bitstring(x::Union{Bool,BitInteger}) = integer_text(x isa Bool ? x : unsigned(x), 2, bit_width(x))
bitstring(c::Char) = bitstring(reinterpret(UInt32, c))
bitstring(x::IEEEFloat) = bitstring(float_bits(x))
