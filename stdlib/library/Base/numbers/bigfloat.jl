# Floats of any precision: their layout, conversions and limits. Every result is rounded once, by `big_float`.

export BigFloat

"""
    BigFloat(x, mode = rounding(BigFloat); precision)

A float with as many bits as `setprecision` asks for, which is 256 at first. `big(x)` makes one of a float.
"""
struct BigFloat <: AbstractFloat
    # A finite number is `±mantissa * 2^scale`. The mantissa is odd, or else it and the scale are zero.
    mantissa::BigInt
    scale::Int
    negative::Bool
    # `:finite`, `:infinite` or `:nan`.
    kind::Symbol
    precision::Int
    BigFloat(x::Real, mode::RoundingMode, bits::Int) = nearest_big_float(x, checked_precision(bits), mode)
end

const MAX_BIG_EXPONENT = 1 << 62 - 2
const MIN_BIG_EXPONENT = -(1 << 62)

# A zero, an infinity or NaN.
special_float(kind::Symbol, negative::Bool, bits::Int = working_bits()) =
    new_struct(BigFloat, BigInt(0), 0, negative, kind, bits)
big_nan() = special_float(:nan, false)

# `n * 2^scale`, rounded to `bits` bits.
function big_float(n::BigInt, scale::Integer, bits::Int, mode::RoundingMode)
    negative = signbit(n)
    iszero(n) && return special_float(:finite, false, bits)
    dropped = max(top_set_bit(n) - bits, 0)
    kept = drop_bits(abs(n), dropped, negative, mode)
    power = Int128(scale) + dropped + top_set_bit(kept) - 1
    power > MAX_BIG_EXPONENT && return special_float(:infinite, negative, bits)
    power < MIN_BIG_EXPONENT && return special_float(:finite, negative, bits)
    spare = trailing_zeros(kept)
    return new_struct(BigFloat, kept >> spare, Int(scale + dropped + spare), negative, :finite, bits)
end

# Inference can't follow a call with the mode that is set, so the methods that pass it on declare their result.
big_float(n::BigInt, scale::Integer, bits::Int = working_bits())::BigFloat = big_float(n, scale, bits, rounding(BigFloat))

# Rounds away the lowest `count` bits of the magnitude of a number.
function drop_bits(magnitude::BigInt, count::Int, negative::Bool, mode::RoundingMode)
    (count == 0 || iszero(magnitude)) && return magnitude
    lowest = trailing_zeros(magnitude)
    lowest >= count && return magnitude >> count
    halves = count > top_set_bit(magnitude) ? BigInt(0) : magnitude >> (count - 1)
    kept = halves >> 1
    grows = if mode isa DirectedRounding
        rounds_up(mode, negative) != negative
    else
        tie_grows = mode === RoundNearest ? isodd(kept) : mode === RoundNearestTiesAway || !negative
        isodd(halves) && (lowest < count - 1 || tie_grows)
    end
    return grows ? kept + 1 : kept
end

# `num / den * 2^scale`, for a positive `den`. One more bit stands for the remainder.
function big_ratio(num::BigInt, den::BigInt, scale::Integer, bits::Int, mode::RoundingMode)
    shift = max(bits + 2 + top_set_bit(den) - top_set_bit(num), 0)
    dividend = abs(num) << shift
    quotient = div(dividend, den)
    return big_float(flipsign(quotient << 1 + (quotient * den != dividend), num), scale - shift - 1, bits, mode)
end
big_ratio(num::BigInt, den::BigInt, scale::Integer, bits::Int)::BigFloat = big_ratio(num, den, scale, bits, rounding(BigFloat))

is_regular(x::BigFloat) = !iszero(x.mantissa)
signed_mantissa(x::BigFloat) = x.negative ? -x.mantissa : x.mantissa

# `x * 2^bits`, without its fraction.
function fixed_point(x::BigFloat, bits::Int)
    return flipsign(x.mantissa << max(x.scale + bits, -top_set_bit(x.mantissa)), x)
end

BigFloat(x::Union{OtherReal,SoftwareFloat}; precision::Integer = working_bits()) = BigFloat(x, precision)
function BigFloat(x::Union{OtherReal,SoftwareFloat}, mode::RoundingMode; precision::Integer = working_bits())
    return BigFloat(x, mode, Int(precision))
end
BigFloat(x::Real, bits::Integer)::BigFloat = BigFloat(x, rounding(BigFloat), Int(bits))
BigFloat(x::BigFloat; precision::Integer = working_bits()) = BigFloat(x, precision)

nearest_big_float(n::Integer, bits::Int, mode::RoundingMode) = big_float(BigInt(n), 0, bits, mode)
nearest_big_float(x::Union{Float16,Float32}, bits::Int, mode::RoundingMode) = nearest_big_float(Float64(x), bits, mode)
function nearest_big_float(x::Float64, bits::Int, mode::RoundingMode)
    isfinite(untracked(BigFloat, x)) || return special_float(isnan(x) ? :nan : :infinite, signbit(x), bits)
    iszero(x) && return special_float(:finite, signbit(x), bits)
    scale = exponent(x) - 52
    return big_float(BigInt(ldexp(x, -scale)), scale, bits, mode)
end
nearest_big_float(x::BigFloat, bits::Int = working_bits())::BigFloat = nearest_big_float(x, bits, rounding(BigFloat))
function nearest_big_float(x::BigFloat, bits::Int, mode::RoundingMode)
    return is_regular(x) ? big_float(signed_mantissa(x), x.scale, bits, mode) : special_float(x.kind, x.negative, bits)
end
function nearest_big_float(x::Rational, bits::Int, mode::RoundingMode)
    isinf(x) && return special_float(:infinite, signbit(x), bits)
    return big_ratio(BigInt(x.num), BigInt(x.den), 0, bits, mode)
end
function nearest_big_float(x::Irrational, bits::Int, mode::RoundingMode)
    return nearest_big_float(with_nearest_rounding(() -> big_constant(x), bits + GUARD_BITS), bits, mode)
end

exact_big_float(x::BigFloat) = x
exact_big_float(x::Union{Float16,IEEEFloat}) = nearest_big_float(x, 53, RoundNearest)
exact_big_float(n::Integer) = big_float(BigInt(n), 0, max(top_set_bit(BigInt(n)), 1))

function exact_fraction(x::BigFloat)
    isnan(x) && throw(InexactError(:Rational, Rational{BigInt}, x))
    isinf(x) && return BigInt(x.negative ? -1 : 1) // BigInt(0)
    return (signed_mantissa(x) << max(x.scale, 0)) // (BigInt(1) << max(-x.scale, 0))
end

(::Type{F})(x::BigFloat) where {F<:Union{Float16,IEEEFloat}} = F(x, rounding(BigFloat))::F

# Rounds to the bits that `F` has at this magnitude, so that the conversions after it are exact or overflow.
function nearest_of_type(::Type{F}, x::BigFloat) where {F}
    is_regular(x) || return flipsign(F(isnan(x) ? NaN : isinf(x) ? Inf : 0.0), x)
    scale = max(max(exponent(x), exponent(floatmin(F))) - precision(F) + 1, x.scale)
    kept = drop_bits(x.mantissa, scale - x.scale, x.negative, RoundNearest)
    return flipsign(F(ldexp(Float64(kept), min(scale, 2000))), x)
end

(::Type{T})(x::BigFloat) where {T<:Union{Bool,BitInteger,BigInt}} = whole_value(T, x)
unsafe_trunc(T::Type{<:Union{BitInteger,BigInt}}, x::BigFloat) = fixed_point(x, 0) % T
widen(::Type{<:Union{Float64,BigFloat}}) = BigFloat

promote_rule(::Type{BigFloat}, ::Type{<:Union{BitInteger,IEEEFloat,Float16}}) = BigFloat

signbit(x::BigFloat) = x.negative
isnan(x::BigFloat) = x.kind === :nan
isfinite(x::BigFloat) = x.kind === :finite
iszero(x::BigFloat) = isfinite(x) && !is_regular(x)
isinteger(x::BigFloat) = isfinite(x) && x.scale >= 0
issubnormal(::BigFloat) = false

function exponent(x::BigFloat)
    is_regular(x) || throw(DomainError(x, "`x` must be non-zero and finite."))
    return x.scale + top_set_bit(x.mantissa) - 1
end

# -1, 0 or 1 as `x` is less than, equal to or greater than `y`. Neither is NaN.
big_order(x::BigFloat, y::Real) = big_order(x, exact_big_float(y))
function big_order(x::BigFloat, y::IEEEFloat)
    # `y` is not converted, since it may be under differentiation.
    nearest = nearest_of_type(Float64, x)
    return nearest < y ? -1 : nearest > y ? 1 : big_order(x, exact_big_float(nearest))
end
big_order(x::BigFloat, y::Irrational) = big_order(x, BigFloat(y; precision = x.precision + GUARD_BITS))
function big_order(x::BigFloat, y::Rational)
    (isinf(y) || !is_regular(x)) && return big_order(x, BigFloat(y))
    return big_order(unrounded_product(x, exact_big_float(y.den)), y.num)
end
function big_order(x::BigFloat, y::BigFloat)
    side, other_side = iszero(x) ? 0 : flipsign(1, x), iszero(y) ? 0 : flipsign(1, y)
    (side != other_side || side == 0) && return cmp(side, other_side)
    (isinf(x) || isinf(y)) && return side * cmp(isinf(x), isinf(y))
    exponent(x) == exponent(y) || return side * cmp(exponent(x), exponent(y))
    scale = min(x.scale, y.scale)
    return side * cmp(x.mantissa << (x.scale - scale), y.mantissa << (y.scale - scale))
end

function hash(x::BigFloat, h::UInt)
    (isnan(x) || x == Float64(x)) && return hash(Float64(x), h)
    # No `BigInt` is as large as these powers of two.
    abs(x.scale) > 1 << 24 && return hash(x.scale, hash(signed_mantissa(x), h))
    return hash(exact_fraction(x), h)
end

floatmin(::Type{BigFloat}) = big_float(BigInt(1), MIN_BIG_EXPONENT)
floatmax(::Type{BigFloat}) = prevfloat(typemax(BigFloat))
maxintfloat(::Type{BigFloat}) = big_float(BigInt(1), working_bits())
eps(::Type{BigFloat}) = big_float(BigInt(1), 1 - working_bits())
function eps(x::BigFloat)
    is_regular(x) || return iszero(x) ? floatmin(BigFloat) : big_nan()
    return big_float(BigInt(1), exponent(x) + 1 - x.precision)
end

function nextfloat(x::BigFloat, n::Integer = 1)
    n < 0 && return negated(nextfloat(negated(x), -BigInt(n)))
    for _ in 1:n
        x = float_above(x)
    end
    return x
end

prevfloat(x::BigFloat, n::Integer = 1) = nextfloat(x, -BigInt(n))

function float_above(x::BigFloat)
    bits = x.precision
    iszero(x) && return big_float(BigInt(1), MIN_BIG_EXPONENT, bits)
    isinf(x) && x.negative && return big_float(1 - BigInt(1) << bits, MAX_BIG_EXPONENT + 1 - bits, bits)
    isfinite(x) || return x
    return big_float(signed_mantissa(x) << (bits + 1) + 1, x.scale - bits - 1, bits, RoundUp)
end
