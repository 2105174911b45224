# The operations on `BigFloat`s that find an exact result and round it once.

# An integer takes part with all of its bits, which promotion could round away.
const ExactOperand = Union{BitInteger,BigInt,IEEEFloat}

+(x::BigFloat, y::Union{BigFloat,ExactOperand}) = rounded_sum(x, exact_big_float(y))
-(x::BigFloat, y::Union{BigFloat,ExactOperand}) = rounded_sum(x, negated(exact_big_float(y)))
*(x::BigFloat, y::Union{BigFloat,ExactOperand}) = nearest_big_float(unrounded_product(x, exact_big_float(y)))
/(x::BigFloat, y::Union{BigFloat,ExactOperand}) = rounded_quotient(x, exact_big_float(y))
+(x::ExactOperand, y::BigFloat) = y + x
-(x::ExactOperand, y::BigFloat) = exact_big_float(x) - y
*(x::ExactOperand, y::BigFloat) = y * x
/(x::ExactOperand, y::BigFloat) = exact_big_float(x) / y
-(x::BigFloat) = nearest_big_float(negated(x))
fma(x::BigFloat, y::BigFloat, z::BigFloat) = rounded_sum(unrounded_product(x, y), z)

negated(x::BigFloat) = new_struct(BigFloat, x.mantissa, x.scale, !x.negative && !isnan(x), x.kind, x.precision)

function rounded_sum(x::BigFloat, y::BigFloat)
    (isnan(x) || isnan(y) || isinf(x) && isinf(y) && x.negative != y.negative) && return big_nan()
    iszero(x) && iszero(y) && return special_float(:finite, x.negative && y.negative)
    (isinf(x) || iszero(y)) && return nearest_big_float(x)
    (isinf(y) || iszero(x)) && return nearest_big_float(y)
    exponent(x) < exponent(y) && return rounded_sum(y, x)
    bits = working_bits()
    # Of a term that lies wholly below this bit, only the sign counts.
    least = min(x.scale, exponent(x) - bits) - 3
    exponent(y) < least && return big_float(signed_mantissa(x) << (x.scale - least) + flipsign(1, y), least, bits)
    scale = min(x.scale, y.scale)
    return big_float(signed_mantissa(x) << (x.scale - scale) + signed_mantissa(y) << (y.scale - scale), scale, bits)
end

function unrounded_product(x::BigFloat, y::BigFloat)
    if is_regular(x) && is_regular(y)
        return big_float(signed_mantissa(x) * signed_mantissa(y), Int128(x.scale) + y.scale, x.precision + y.precision)
    end
    (isnan(x) || isnan(y) || isinf(x) && iszero(y) || iszero(x) && isinf(y)) && return big_nan()
    return special_float(isinf(x) || isinf(y) ? :infinite : :finite, x.negative != y.negative)
end

function rounded_quotient(x::BigFloat, y::BigFloat)
    if is_regular(x) && is_regular(y)
        return big_ratio(flipsign(signed_mantissa(x), y), y.mantissa, Int128(x.scale) - y.scale, working_bits())
    end
    (isnan(x) || isnan(y) || isinf(x) && isinf(y) || iszero(x) && iszero(y)) && return big_nan()
    return special_float(isinf(x) || iszero(y) ? :infinite : :finite, x.negative != y.negative)
end

no_real_result(x::BigFloat) = DomainError(x, "NaN result for non-NaN input.")

function sqrt(x::BigFloat)
    x < 0 && throw(no_real_result(x))
    is_regular(x) || return nearest_big_float(x)
    shift = 2 * working_bits() + 4 + isodd(x.scale)
    square = x.mantissa << shift
    root = isqrt(square)
    return big_float(root << 1 + (root * root != square), (x.scale - shift) >> 1 - 1)
end

function factorial(x::BigFloat)
    isinteger(x) && x >= 0 || throw(DomainError(x, "`x` must be a whole number that is not negative."))
    return BigFloat(factorial(BigInt(x)))
end

hypot(x::BigFloat, y::BigFloat) = guarded(() -> scaled_hypot((abs(x), abs(y))))

ldexp(x::BigFloat, n::Integer) = is_regular(x) ? big_float(signed_mantissa(x), Int128(x.scale) + n) : x

function rem(x::BigFloat, y::BigFloat)
    (!isfinite(x) || isnan(y) || iszero(y)) && return big_nan()
    (iszero(x) || isinf(y) || exponent(x) < exponent(y)) && return nearest_big_float(x)
    scale = min(x.scale, y.scale)
    modulus = y.mantissa << (y.scale - scale)
    return flipsign(big_float(rem(x.mantissa * powermod(2, x.scale - scale, modulus), modulus), scale), x)
end

div(x::BigFloat, y::BigFloat) = round((x - rem(x, y)) / y)
fld(x::BigFloat, y::BigFloat) = round((x - mod(x, y)) / y)
cld(x::BigFloat, y::BigFloat) = round((x - mod(x, -y)) / y)

function round(x::BigFloat, mode::RoundingMode; digits = nothing, sigdigits = nothing, base = 10)
    is_regular(x) || return x
    sigdigits === nothing && digits === nothing || return round_to_digits(x, mode, digits, sigdigits, base)
    isinteger(x) && return x
    magnitude = big_float(drop_bits(x.mantissa, -x.scale, x.negative, mode), 0, x.precision)
    return x.negative ? negated(magnitude) : magnitude
end

function rationalize(::Type{T}, x::BigFloat; tol::Real = eps(x)) where {T<:Integer}
    check_tolerance(tol)
    is_regular(x) || return Rational{T}(x)
    x.negative && return -rationalize(T, negated(x); tol)
    target = exact_fraction(x)
    is_near(num, den) = abs(num // den - target) <= tol
    a, b = target.num, target.den
    num, den, older_num, older_den = BigInt(1), BigInt(0), BigInt(0), BigInt(1)
    while !iszero(b)
        term = div(a, b)
        T === BigInt || max(term * num + older_num, term * den + older_den) <= typemax(T) || break
        if is_near(term * num + older_num, term * den + older_den)
            # A smaller last term of the continued fraction may be near enough too.
            low = iszero(den) ? term : one(term)
            while low < term
                middle = (low + term) >> 1
                is_near(middle * num + older_num, middle * den + older_den) ? (term = middle) : (low = middle + 1)
            end
            return Rational{T}(term * num + older_num, term * den + older_den)
        end
        num, den, older_num, older_den = term * num + older_num, term * den + older_den, num, den
        a, b = b, rem(a, b)
    end
    return Rational{T}(num, den)
end

# Ranges of other floats keep their steps in `Float64`s, which would lose bits here.
function stepped_range(start::BigFloat, step::BigFloat, stop::BigFloat)
    iszero(step) && throw(ArgumentError("range step cannot be zero"))
    steps = (stop - start) / step
    n = steps < 0 ? 0 : round(Int, steps) + 1
    final = start + (n - 1) * step
    return StepRangeLen(start, step, n - (n > 0 && (step > 0 ? final > stop : final < stop)))
end
float_range_from(start::BigFloat, step::BigFloat, n::Int) = StepRangeLen(start, step, n)
real_range_between(start::BigFloat, stop::BigFloat, n::Int) = LinRange(start, stop, n)
