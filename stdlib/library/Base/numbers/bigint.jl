# Integers of any size.

export BigInt, big, @big_str, @int128_str, @uint128_str

"An integer that never overflows. `big(n)` makes one."
struct BigInt <: Signed
    # The words of the magnitude, and one more byte if the number is negative.
    bytes::String
    BigInt(n::Union{Bool,BitInteger}) = new(big_from_integer(n))
end

big_integer(bytes::String) = new_struct(BigInt, bytes)

BigInt() = BigInt(0)
BigInt(n::BigInt) = n
BigInt(x::IEEEFloat) = isinteger(x) ? big_integer(big_from_float(Float64(x))) : throw(InexactError(:BigInt, x))
Integer(n::BigInt) = n
Signed(n::BigInt) = n
signed(n::BigInt) = n
signed(::Type{BigInt}) = BigInt
unsafe_trunc(::Type{BigInt}, x::Union{Float16,IEEEFloat}) = trunc(BigInt, x)
unsafe_trunc(T::Type{<:BitInteger}, x::BigInt) = x % T
Float64(n::BigInt) = big_to_float(n.bytes)
(::Type{T})(n::BigInt) where {T<:Union{Bool,BitInteger}} = n == n % T ? n % T : throw(InexactError(nameof(T), T, n))

# The lowest bit that is kept stands for all that are dropped, so that the number is rounded only once.
function Float32(n::BigInt)
    dropped = max(top_set_bit(n) - 53, 0)
    leading = abs(n) >> dropped | (dropped > 0 && trailing_zeros(n) < dropped)
    return Float32(flipsign(ldexp(Float64(leading), dropped), n))
end

"""
`big(x)` converts a number, or a type of number, to one that is made of `BigInt`s or `BigFloat`s.

Example:

    big(2)^70  # => 1180591620717411303424
"""
big(x::Union{Integer,Rational,Complex,AbstractFloat,AbstractIrrational}) = convert(big(typeof(x)), x)
big(::Type{T}) where {T<:Number} = typeof(big(zero(T)))
big(::Type{<:Integer}) = BigInt
big(::Type{<:Rational}) = Rational{BigInt}
big(::Type{Complex{T}}) where {T} = Complex{big(T)}
big(::Type{<:Union{AbstractFloat,AbstractIrrational}}) = BigFloat

"`big\"123\"` is a `BigInt` literal, and `big\"1.5\"` is a `BigFloat` literal."
macro big_str(text)
    # An underscore may only stand between digits.
    digits = any(stray -> occursin(stray, ".$text."), ("._", "_.")) ? text : replace(text, '_' => "")
    message = "invalid number format $text for BigInt or BigFloat"
    return @something(tryparse(BigInt, digits), tryparse(BigFloat, digits), :(throw(ArgumentError($message))))
end

"`int128\"123\"` is an `Int128` literal."
macro int128_str(text)
    return parse(Int128, text)
end

"`uint128\"123\"` is a `UInt128` literal."
macro uint128_str(text)
    return parse(UInt128, text)
end

AbstractFloat(x::Union{BigInt,Rational{BigInt}}) = BigFloat(x)
promote_rule(::Type{BigInt}, ::Type{<:AbstractFloat}) = BigFloat
promote_rule(::Type{BigInt}, ::Type{<:BitInteger}) = BigInt
widen(::Type{<:Union{Int128,UInt128,BigInt}}) = BigInt

@primitive begin
    +(a::BigInt, b::BigInt) = big_integer(big_add(a.bytes, b.bytes))
    -(a::BigInt, b::BigInt) = big_integer(big_sub(a.bytes, b.bytes))
    *(a::BigInt, b::BigInt) = big_integer(big_mul(a.bytes, b.bytes))
    -(n::BigInt) = zero(n) - n
    div(a::BigInt, b::BigInt) = big_integer(big_div(a.bytes, b.bytes))
    rem(a::BigInt, b::BigInt) = big_integer(big_rem(a.bytes, b.bytes))
    fld(a::BigInt, b::BigInt) = quotient_below(a, b)
    cld(a::BigInt, b::BigInt) = quotient_above(a, b)
    function mod(a::BigInt, b::BigInt)
        remainder = rem(a, b)
        return iszero(remainder) || signbit(remainder) == signbit(b) ? remainder : remainder + b
    end
    ^(a::BigInt, n::Integer) = 0 <= n <= typemax(Int) ? big_integer(big_pow(a.bytes, Int(n))) : power_by_squaring(a, n)
    ^(a::BitInteger, n::BigInt) = BigInt(a)^n

    (&)(a::BigInt, b::BigInt) = big_integer(big_and(a.bytes, b.bytes))
    (|)(a::BigInt, b::BigInt) = big_integer(big_or(a.bytes, b.bytes))
    xor(a::BigInt, b::BigInt) = big_integer(big_xor(a.bytes, b.bytes))
    (~)(n::BigInt) = -1 - n
    <<(a::BigInt, n::Integer) = big_integer(big_shift(a.bytes, Int(n)))
    >>(a::BigInt, n::Integer) = a << -Int(n)
    >>>(a::BigInt, n::Integer) = a >> n

    ==(a::BigInt, b::BigInt) = a.bytes == b.bytes
    <(a::BigInt, b::BigInt) = big_compare(a.bytes, b.bytes) < 0
    <=(a::BigInt, b::BigInt) = big_compare(a.bytes, b.bytes) <= 0
end

/(a::BigInt, b::Union{BitInteger,BigInt}) = exact_big_float(a) / b
/(a::BitInteger, b::BigInt) = exact_big_float(a) / b

==(n::BigInt, x::IEEEFloat) = isinteger(x) && n == BigInt(x)
==(x::IEEEFloat, n::BigInt) = n == x
<(n::BigInt, x::IEEEFloat) = isfinite(x) ? n < ceil(BigInt, x) : x > 0
<(x::IEEEFloat, n::BigInt) = -n < -x
<=(n::BigInt, x::IEEEFloat) = n < x || n == x
<=(x::IEEEFloat, n::BigInt) = -n <= -x

word_count(n::BigInt) = ncodeunits(n.bytes) >> 3
word(n::BigInt, i::Int) = big_word(n.bytes, i)
top_set_bit(n::BigInt) = iszero(n) ? 0 : 64 * word_count(n) - leading_zeros(word(n, word_count(n)))

signbit(n::BigInt) = isodd(ncodeunits(n.bytes))
iszero(n::BigInt) = isempty(n.bytes)
isodd(n::BigInt) = isodd(word(n, 1))
iseven(n::BigInt) = !isodd(n)
hash(n::BigInt, h::UInt) = hash_wide_integer(n, h)
isqrt(n::BigInt) = signbit(n) ? throw(outside_domain(:isqrt, n, "not negative")) : big_integer(big_sqrt(n.bytes))
gcd(a::BigInt, b::BigInt) = big_integer(big_gcd(a.bytes, b.bytes))

function powermod(x::Integer, n::Integer, m::BigInt)
    n < 0 && !isone(gcd(x, m)) && throw(DivideError())
    base = mod(n < 0 ? invmod(x, m) : x, abs(m))
    return mod(big_integer(big_powermod(base.bytes, BigInt(n).bytes, m.bytes)), m)
end

rem(n::Integer, ::Type{BigInt}) = BigInt(n)
mod(n::Integer, ::Type{BigInt}) = BigInt(n)
function rem(n::BigInt, ::Type{T}) where {T<:Union{Bool,BitInteger}}
    low = type_size(T) > 8 ? (word(n, 2) % T) << 64 | (word(n, 1) % T) : word(n, 1) % T
    return signbit(n) ? -low % T : low
end

function count_ones(n::BigInt)
    signbit(n) && throw(outside_domain(:count_ones, n, "not negative"))
    return sum(i -> count_ones(word(n, i)), 1:word_count(n); init = 0)
end

function trailing_zeros(n::BigInt)
    iszero(n) && throw(outside_domain(:trailing_zeros, n, "not zero"))
    i = findfirst(i -> word(n, i) != 0, 1:word_count(n))
    return 64 * (i - 1) + trailing_zeros(word(n, i))
end

# Multiplying the products of halves keeps the operands short.
function product_of_range(from::BigInt, to::BigInt)
    to - from < 8 && return prod(from:to)
    middle = (from + to) >> 1
    return product_of_range(from, middle) * product_of_range(middle + 1, to)
end

# Dividing off one digit at a time would take quadratic time.
function digits!(v::AbstractArray{<:Integer,1}, n::BigInt; base::Integer = 10)
    2 <= base <= 36 || return divide_into_digits!(v, n, base)
    text = big_text(n.bytes, Int(base))
    for (k, i) in enumerate(eachindex(v))
        v[i] = k > ncodeunits(text) ? 0 : flipsign(digit_value(text[end+1-k], Int(base)), n)
    end
    return v
end

function ndigits(n::BigInt; base::Integer = 10, pad::Integer = 1)
    base == 2 && return max(top_set_bit(n), Int(pad))
    count = 2 <= base <= 62 && !iszero(n) ? ncodeunits(big_text(n.bytes, Int(base))) : count_digits(n, base)
    return max(count, Int(pad))
end

function string(n::BigInt; base::Integer = 10, pad::Integer = 1)
    digits = big_text(n.bytes, Int(base))
    return string(signbit(n) ? "-" : "", lpad(iszero(n) ? "" : digits, pad, '0'))
end

show(io::IO, n::BigInt) = print(io, string(n))

function integer_from_digits(::Type{BigInt}, digits::Utf8, base::Int, negative::Bool)
    magnitude = big_integer(big_from_digits(map(c -> Char(digit_value(c, base)), digits), base))
    return negative ? -magnitude : magnitude
end

# A fraction of huge integers may be an ordinary float, though neither of them is.
function fraction_to_float(num::BigInt, den::BigInt)
    iszero(den) && return Float64(num) / 0
    shift = 66 - (top_set_bit(num) - top_set_bit(den))
    quotient, remainder = shift >= 0 ? divrem(abs(num) << shift, den) : divrem(abs(num), den << -shift)
    return flipsign(ldexp(Float64(quotient | !iszero(remainder)), -shift), num)
end
