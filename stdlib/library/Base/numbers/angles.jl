# Trigonometry in degrees and in half turns, and the reciprocal functions.

export deg2rad, rad2deg, mod2pi, sincos, sinpi, cospi, sincospi, sinc, sind, cosd, tand, asind, acosd, atand
export sec, csc, cot, asec, acsc, acot, sech, csch, coth, asech, acsch, acoth
export rem2pi, tanpi, cosc, sincosd, secd, cscd, cotd, asecd, acscd, acotd

# What `Float64(pi)` lacks of π, and what is still lacking then.
const PI_REMAINDER = 1.2246467991473532e-16
const PI_SECOND_REMAINDER = -2.9947698097183397e-33

# What follows from other functions by inversion holds for square matrices too.
const NumberOrMatrix = Union{Number,AbstractArray{<:Any,2}}

"`deg2rad(x)` converts degrees to radians."
deg2rad(x::Number) = float(x) * (oftype(float(real(x)), pi) / 180)

"`rad2deg(x)` converts radians to degrees."
rad2deg(x::Number) = float(x) * (180 / oftype(float(real(x)), pi))

"`mod2pi(x)` is the angle from 0 to 2π that points the same way as `x`."
mod2pi(x::Real) = rem2pi(x, RoundDown)

"`sincos(x)` is `(sin(x), cos(x))`."
sincos(x::NumberOrMatrix) = (sin(x), cos(x))

# The sine of `x` plus some quarter turns, where a quarter turn is `quarter` and one unit is `unit + unit_remainder`
# radians. Whole quarters come off exactly, so the zeros and the peaks are exact.
@primitive function turned_sine(x::Float64, quarters::Int, quarter::Float64, unit::Float64, unit_remainder::Float64)
    isinf(x) && throw(DomainError(x, "An angle must be finite."))
    isnan(x) && return x
    within_turn = rem(x, 4quarter)
    nearest = round(within_turn / quarter)
    rest = within_turn - nearest * quarter
    radians = rest * unit
    lost = fma(rest, unit, -radians) + rest * unit_remainder
    quadrant = mod(Int(nearest) + quarters, 4)
    value = iseven(quadrant) ? small_sine(radians, lost) : small_cosine(radians, lost)
    iszero(value) && return quarters == 0 ? copysign(0.0, x) : 0.0
    return quadrant < 2 ? value : -value
end

# The series for `x + lost` within an eighth of a turn. The largest term comes last, so only one rounding counts.
function small_sine(x::Float64, lost::Float64)
    square = x * x
    tail = foldr((n, later) -> square / (n * (n + 1)) * (1 - later), 4:2:16; init = 0.0)
    return x + (lost * cos(x) - x * square / 6 * (1 - tail))
end

function small_cosine(x::Float64, lost::Float64)
    square = x * x
    tail = foldr((n, later) -> square / (n * (n + 1)) * (1 - later), 3:2:17; init = 0.0)
    head = 1 - square / 2
    return head + (((1 - head) - square / 2) - fma(x, x, -square) / 2 + square / 2 * tail - lost * sin(x))
end

half_turn_sine(x::Real, quarters::Int) = like(x, turned_sine(Float64(x), quarters, 0.5, Float64(pi), PI_REMAINDER))
degree_sine(x::Real, quarters::Int) = like(x, turned_sine(Float64(x), quarters, 90.0, pi / 180, 2.9486522708701687e-19))

"`sinpi(x)` is `sin(pi * x)`, and more accurate."
sinpi(x::Real) = half_turn_sine(x, 0)

"`cospi(x)` is `cos(pi * x)`, and more accurate."
cospi(x::Real) = half_turn_sine(x, 1)

"`sincospi(x)` is `(sinpi(x), cospi(x))`."
sincospi(x::Number) = (sinpi(x), cospi(x))

"`sinc(x)` is `sinpi(x) / (pi * x)`, and 1 at zero."
sinc(n::Integer) = iszero(n) ? one(n) : zero(n)
function sinc(x::Number)
    is_far_along_real_axis(x) && return zero(float(x))
    radians = pi * x
    # Near zero the series is exact, and a quotient of subnormal numbers is not.
    return isone(1 + abs2(radians)) ? 1 - radians^2 / 6 : sinpi(x) / radians
end

is_far_along_real_axis(x::Number) = isinf(real(x)) && isfinite(imag(x))

"`sind(x)` is the sine of an angle in degrees."
sind(x::Real) = degree_sine(x, 0)
sind(z::Complex) = sin(deg2rad(z))

"`cosd(x)` is the cosine of an angle in degrees."
cosd(x::Real) = degree_sine(x, 1)
cosd(z::Complex) = cos(deg2rad(z))

"`tand(x)` is the tangent of an angle in degrees."
tand(x::Number) = sind(x) / cosd(x)

"`asind(x)` is the inverse sine, in degrees."
asind(x::Number) = rad2deg(asin(x))

"`acosd(x)` is the inverse cosine, in degrees."
acosd(x::Number) = rad2deg(acos(x))

"`atand(x)` and `atand(y, x)` are `atan` in degrees."
atand(xs::Number...) = rad2deg(atan(xs...))

"`sec(x)` is `1 / cos(x)`."
sec(x::NumberOrMatrix) = inv(cos(x))

"`csc(x)` is `1 / sin(x)`."
csc(x::NumberOrMatrix) = inv(sin(x))

"`cot(x)` is `1 / tan(x)`."
cot(x::NumberOrMatrix) = inv(tan(x))

"`asec(x)` is `acos(1 / x)`."
asec(x::NumberOrMatrix) = acos(inv(x))

"`acsc(x)` is `asin(1 / x)`."
acsc(x::NumberOrMatrix) = asin(inv(x))

"`acot(x)` is `atan(1 / x)`."
acot(x::NumberOrMatrix) = atan(inv(x))

"`sech(x)` is `1 / cosh(x)`."
sech(x::NumberOrMatrix) = inv(cosh(x))

"`csch(x)` is `1 / sinh(x)`."
csch(x::NumberOrMatrix) = inv(sinh(x))

"`coth(x)` is `1 / tanh(x)`."
coth(x::NumberOrMatrix) = inv(tanh(x))

"`asech(x)` is `acosh(1 / x)`."
asech(x::NumberOrMatrix) = acosh(inv(x))

"`acsch(x)` is `asinh(1 / x)`."
acsch(x::NumberOrMatrix) = asinh(inv(x))

"`acoth(x)` is `atanh(1 / x)`."
acoth(x::NumberOrMatrix) = atanh(inv(x))

"`sincosd(x)` is `(sind(x), cosd(x))`."
sincosd(x::NumberOrMatrix) = (sind(x), cosd(x))
sincosd(::Missing) = (missing, missing)

"`secd(x)` is `1 / cosd(x)`."
secd(x::NumberOrMatrix) = inv(cosd(x))

"`cscd(x)` is `1 / sind(x)`."
cscd(x::NumberOrMatrix) = inv(sind(x))

"`cotd(x)` is `1 / tand(x)`."
cotd(x::NumberOrMatrix) = inv(tand(x))

"`asecd(x)` is `acosd(1 / x)`."
asecd(x::NumberOrMatrix) = acosd(inv(x))

"`acscd(x)` is `asind(1 / x)`."
acscd(x::NumberOrMatrix) = asind(inv(x))

"`acotd(x)` is `atand(1 / x)`."
acotd(x::NumberOrMatrix) = atand(inv(x))

"`tanpi(x)` is `sinpi(x) / cospi(x)`."
tanpi(x::Number) = sinpi(x) / cospi(x)

"`cosc(x)` is the derivative of `sinc`."
function cosc(x::Number)
    is_far_along_real_axis(x) && return zero(float(x))
    abs(x) < 0.01 || return (cospi(x) - sinc(x)) / x
    # The two terms cancel near zero, where their series doesn't.
    radians = pi * x
    total = term = -radians * pi / 3
    for n in Iterators.countfrom(2, 2)
        term *= -radians^2 / (n * (n + 3))
        total + term == total && return total
        total += term
    end
end

"`rem2pi(x, mode)` is the remainder of `x` by 2π, with the quotient rounded in that mode."
function rem2pi(angle::Real, mode::RoundingMode)
    x = float(angle)
    angle isa BitInteger && x != angle && throw(ArgumentError("no float is exactly the angle $angle"))
    isfinite(x) || return isnan(x) ? x : oftype(x, NaN)
    mode === RoundToZero && return copysign(turn_remainder(abs(x), RoundDown), x)
    return mode === RoundUp ? 0 - turn_remainder(-x, RoundDown) : turn_remainder(x, mode)
end

const TurnRounding = Union{RoundingMode{:Nearest},RoundingMode{:Down}}

turn_remainder(x::Real, mode::TurnRounding) = rem(x, 2oftype(x, pi), mode)
turn_remainder(x::Union{Float16,Float32}, mode::TurnRounding) = oftype(x, turn_remainder(Float64(x), mode))
function turn_remainder(x::Float64, mode::TurnRounding)
    low, high = mode === RoundDown ? (0.0, 2pi) : (-pi, Float64(pi))
    low <= x <= high && return x
    abs(x) < 0x1p50 || return Float64(with_nearest_rounding(() -> turn_remainder(BigFloat(x), mode), exponent(x) + 150))
    turns = round(x / 2pi)
    rest = less_turns(x, turns)
    return rest < low ? less_turns(x, turns - 1) : rest > high ? less_turns(x, turns + 1) : rest
end

function less_turns(x::Float64, turns::Float64)
    head = fma(-turns, 2pi, x)
    # Only a small angle has bits that this difference can't hold.
    abs(x) < 4 && return head + ((x - (head + turns * 2pi)) - turns * 2PI_REMAINDER)
    return fma(-turns, 2PI_REMAINDER, head) - turns * 2PI_SECOND_REMAINDER
end
