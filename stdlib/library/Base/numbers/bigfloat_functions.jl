# Powers, logarithms, trigonometry and constants as `BigFloat`s.
#
# Each is computed with guard bits and then rounded. Series are summed in fixed point: a `BigInt` `n` with a number of
# `bits` stands for `n / 2^bits`.

const GUARD_BITS = 64

# Runs `f` with more precision, and rounds its result.
function guarded(f::Function, extra::Int = 0)
    return nearest_big_float(with_nearest_rounding(f, working_bits() + GUARD_BITS + extra))
end

# For a function that is close to `x` near zero, where its formula cancels.
function guarded_near_zero(f::Function, x::BigFloat)
    (iszero(x) || isnan(x)) && return nearest_big_float(x)
    lost = isinf(x) ? 0 : max(-exponent(x), 0)
    return lost > working_bits() + GUARD_BITS ? nearest_big_float(x) : guarded(f, lost)
end

# The sum of `term`, `next(term, 1)` and so on, each divided by `divisor(k)`, until the terms vanish.
function series_sum(next::Function, term::BigInt, divisor::Function = k -> 1)
    total, k = term, 0
    while top_set_bit(term) > 1
        k += 1
        term = next(term, k)
        total += div(term, divisor(k))
    end
    return total
end

# `atanh(t)` for a `direction` of 1, and `atan(t)` for -1.
function inverse_tangent_series(t::BigInt, direction::Int, bits::Int)
    square = direction * ((t * t) >> bits)
    return series_sum((term, _) -> (term * square) >> bits, t, k -> 2k + 1)
end

# The same for `1 / n`, which needs no long multiplication.
function reciprocal_series(n::Int, direction::Int, bits::Int)
    return series_sum((term, _) -> div(term, direction * n * n), div(BigInt(1) << bits, n), k -> 2k + 1)
end

# The most precise value so far of each constant, and its number of bits.
const FIXED_CONSTANTS = Dict{Symbol,Tuple{BigInt,Int}}()

function remembered_constant(compute::Function, name::Symbol, bits::Int)
    value, known = get(FIXED_CONSTANTS, name, (BigInt(0), 0))
    if known < bits + 32
        known = bits + 256
        value = compute(known)::BigInt
        FIXED_CONSTANTS[name] = (value, known)
    end
    return value >> (known - bits)
end

# Machin's formula.
function fixed_pi(bits::Int)
    return remembered_constant(n -> 16reciprocal_series(5, -1, n) - 4reciprocal_series(239, -1, n), :π, bits)
end

fixed_log2(bits::Int) = remembered_constant(n -> 2reciprocal_series(3, 1, n), :log2, bits)

big_constant(::Irrational{:π}) = big_float(fixed_pi(working_bits()), -working_bits())
big_constant(::Irrational{:ℯ}) = exp(BigFloat(1))
big_constant(::Irrational{:φ}) = (1 + sqrt(BigFloat(5))) / 2

# The algorithm of Brent and McMillan, whose error is about `exp(-4n)`.
function big_constant(::Irrational{:γ})
    bits = working_bits()
    n = bits ÷ 5 + 2
    a, b = -fixed_point(log(BigFloat(n)), bits), BigInt(1) << bits
    u, v, k = a, b, 0
    while !iszero(a) || !iszero(b)
        k += 1
        b = div(b * n^2, k^2)
        a = div(div(a * n^2, k) + b, k)
        u, v = u + a, v + b
    end
    return u / v
end

# Ramanujan's series.
function big_constant(::Irrational{:catalan})
    bits = working_bits()
    total = series_sum((term, k) -> div(term * k, 4k - 2), BigInt(1) << bits, k -> (2k + 1)^2)
    return (pi * log(2 + sqrt(BigFloat(3))) + 3 * big_float(total, -bits)) / 8
end

function exp(x::BigFloat)
    isnan(x) && return x
    abs(x) > 0x1p62 && return special_float(x.negative ? :finite : :infinite, false)
    bits = working_bits() + 2GUARD_BITS
    doublings, rest = divrem(fixed_point(x, bits), fixed_log2(bits))
    # The series is short for a 256th of the argument. Eight squarings make up for that.
    power = series_sum((term, k) -> div((term * rest) >> (bits + 8), k), BigInt(1) << bits)
    for _ in 1:8
        power = (power * power) >> bits
    end
    return big_float(power, Int128(doublings) - bits)
end

function log(x::BigFloat)
    x < 0 && throw(outside_domain(:log, x, "not negative"))
    is_regular(x) || return iszero(x) ? typemin(BigFloat) : nearest_big_float(x)
    x == 1 && return zero(x)
    bits = working_bits() + GUARD_BITS + max(-exponent(x - 1), 0)
    doublings = exponent(x) + (significand(x) > 1.4)
    rest, unit = fixed_point(x, bits - doublings), BigInt(1) << bits
    ratio = div((rest - unit) << bits, rest + unit)
    return big_float(2inverse_tangent_series(ratio, 1, bits) + doublings * fixed_log2(bits), -bits)
end

exp2(x::BigFloat) = BigFloat(2)^x
exp10(x::BigFloat) = BigFloat(10)^x
expm1(x::BigFloat) = guarded_near_zero(() -> exp(x) - 1, x)
log2(x::BigFloat) = guarded(() -> log(x) / log(BigFloat(2)))
log10(x::BigFloat) = guarded(() -> log(x) / log(BigFloat(10)))
function log1p(x::BigFloat)
    x < -1 && throw(outside_domain(:log1p, x, "at least -1"))
    return guarded_near_zero(() -> log(1 + x), x)
end

cbrt(x::BigFloat) = is_regular(x) ? guarded(() -> flipsign(exp(log(abs(x)) / 3), x), GUARD_BITS) : x

function ^(x::BigFloat, n::Integer)
    iszero(n) && return one(x)
    count = abs(BigInt(n))
    # Repeated squaring loses one bit for each bit of the exponent.
    return guarded(() -> n < 0 ? inv(power_by_squaring(x, count)) : power_by_squaring(x, count), top_set_bit(count))
end

function ^(x::BigFloat, y::BigFloat)
    isinteger(y) && abs(y) < 0x1p62 && return x^Int(y)
    (x == 1 || x == -1 && isinf(y)) && return one(x)
    x < 0 && isfinite(x) && isfinite(y) && !isinteger(y) && return big_nan()
    magnitude = guarded(() -> exp(y * log(abs(x))), GUARD_BITS)
    return is_regular(y) && y.scale == 0 ? flipsign(magnitude, x) : magnitude
end
^(x::BigFloat, y::Rational) = x^BigFloat(y)
literal_pow(::typeof(^), x::BigFloat, ::Val{n}) where {n} = x^n

# The sine of `x` plus some quarter turns.
function shifted_sine(x::BigFloat, quarters::Int)
    isinf(x) && throw(no_real_result(x))
    isnan(x) && return x
    needed = working_bits() + GUARD_BITS
    (iszero(x) || exponent(x) < -needed) && return quarters == 0 ? nearest_big_float(x) : one(x)
    whole_bits = max(exponent(x), 0)
    bits = needed + abs(exponent(x)) + 16
    while true
        angle, quarter = fixed_point(x, bits), fixed_pi(bits - 1)
        turned = fld(angle + quarter >> 1, quarter)
        rest = angle - turned * quarter
        if top_set_bit(rest) >= needed + whole_bits
            quadrant = Int(mod(turned + quarters, 4))
            square, odd = (rest * rest) >> bits, iseven(quadrant)
            next = (term, k) -> div((term * square) >> bits, -(2k + odd) * (2k + odd - 1))
            total = series_sum(next, odd ? rest : BigInt(1) << bits)
            return big_float(quadrant < 2 ? total : -total, -bits)
        end
        # Near a multiple of a quarter turn, the leading bits have cancelled.
        bits += needed
    end
end

sin(x::BigFloat) = shifted_sine(x, 0)
cos(x::BigFloat) = shifted_sine(x, 1)
tan(x::BigFloat) = guarded(() -> sin(x) / cos(x))

# The same for an angle in units of which `quarter` make a quarter turn. The zeros and the peaks are exact.
function sine_in_units(x::BigFloat, quarters::Int, quarter::Real)
    isinf(x) && throw(no_real_result(x))
    isnan(x) && return x
    value = guarded(x.precision) do
        within_turn = rem(x, 4quarter)
        turned = round(Int, within_turn / quarter)
        rest = (within_turn - turned * quarter) * pi / 2quarter
        quadrant = mod(turned + quarters, 4)
        return flipsign(iseven(quadrant) ? sin(rest) : cos(rest), 1 - quadrant & 2)
    end
    return iszero(value) ? special_float(:finite, quarters == 0 && x.negative) : value
end
half_turn_sine(x::Union{BigFloat,BigInt,Rational{BigInt}}, quarters::Int) = sine_in_units(float(x), quarters, 0.5)
degree_sine(x::Union{BigFloat,BigInt,Rational{BigInt}}, quarters::Int) = sine_in_units(float(x), quarters, 90)

cosc(x::BigFloat) = iszero(x) || isinf(x) ? zero(x) : guarded(() -> (cospi(x) - sinc(x)) / x, 2 * working_bits())

function atan(x::BigFloat)
    abs(x) > 1 && return guarded(() -> flipsign(BigFloat(pi) / 2, x) - atan(inv(x)))
    return guarded_near_zero(x) do
        bits = working_bits()
        tangent, unit = fixed_point(x, bits), BigInt(1) << bits
        # Halving the angle three times shortens the series.
        for _ in 1:3
            tangent = div(tangent << bits, unit + isqrt(unit << bits + tangent * tangent))
        end
        return big_float(inverse_tangent_series(tangent, -1, bits), 3 - bits)
    end
end

function atan(y::BigFloat, x::BigFloat)
    (isnan(x) || isnan(y)) && return big_nan()
    return guarded() do
        slope = iszero(y) ? zero(y) : isinf(x) && isinf(y) ? one(y) : abs(y / x)
        return flipsign(x.negative ? pi - atan(slope) : atan(slope), y)
    end
end

asin(x::BigFloat) = abs(x) > 1 ? throw(no_real_result(x)) : guarded(() -> atan(x, sqrt((1 - x) * (1 + x))))
acos(x::BigFloat) = abs(x) > 1 ? throw(no_real_result(x)) : guarded(() -> atan(sqrt((1 - x) * (1 + x)), x))

sinh(x::BigFloat) = guarded_near_zero(() -> (exp(x) - exp(-x)) / 2, x)
cosh(x::BigFloat) = guarded(() -> (exp(x) + exp(-x)) / 2)
tanh(x::BigFloat) = guarded_near_zero(() -> flipsign(1 - 2 / (exp(2abs(x)) + 1), x), x)
asinh(x::BigFloat) = guarded_near_zero(() -> flipsign(log(abs(x) + sqrt(x * x + 1)), x), x)
acosh(x::BigFloat) = x < 1 ? throw(no_real_result(x)) : guarded(() -> log1p(x - 1 + sqrt((x - 1) * (x + 1))))
atanh(x::BigFloat) = abs(x) > 1 ? throw(no_real_result(x)) : guarded_near_zero(() -> log((1 + x) / (1 - x)) / 2, x)
