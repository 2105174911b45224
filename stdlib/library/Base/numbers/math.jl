# Powers, roots, logarithms and trigonometry. All is computed in `Float64`.

export sqrt, √, cbrt, ∛, fourthroot, ∜, hypot, exp, exp2, exp10, expm1, log, log2, log10, log1p
export evalpoly, @evalpoly
export sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh

outside_domain(f::Symbol, x::Real, needs::String) = DomainError(x, "$f of a real number needs one that is $needs.")

@primitive begin
    function ^(x::IEEEFloat, n::BitInteger)
        return n == 2 ? mul_float(x, x) : n == 3 ? mul_float(mul_float(x, x), x) : whole_power(x, n)
    end
    ^(x::Union{Bool,BitInteger}, y::IEEEFloat) = oftype(y, x)^y
    function ^(x::F, y::F) where {F<:IEEEFloat}
        if x < 0 && isfinite(y) && !isinteger(y)
            throw(DomainError(x, "A negative number has no real power with a fractional exponent."))
        end
        # These round as the literal powers do.
        y == 3 && return mul_float(mul_float(x, x), x)
        return y == -2 ? inverse_square(x) : F(pow_float(Float64(x), Float64(y)))
    end

    """
    `sqrt(x)`, or `√x`, is the square root. A negative real number throws `DomainError`.

    Example:

        sqrt(16)  # => 4.0
    """
    sqrt(x::IEEEFloat) = lt_float(x, zero(x)) ? throw(outside_domain(:sqrt, x, "not negative")) : sqrt_float(x)
    sqrt(x::Union{Bool,BitInteger}) = sqrt(int_to_float(Float64, x))

    "`cbrt(x)` is the cube root."
    cbrt(x::BitReal) = like(x, cbrt_float(Float64(x)))

    """
    `exp(x)` is ℯ to the power `x`.

    Example:

        exp(1)  # => 2.718281828459045
    """
    exp(x::BitReal) = like(x, exp_float(Float64(x)))

    "`exp2(x)` is 2 to the power `x`."
    exp2(x::BitReal) = like(x, exp2_float(Float64(x)))

    "`exp10(x)` is 10 to the power `x`."
    exp10(x::BitReal) = like(x, exp10_float(Float64(x)))

    "`expm1(x)` is `exp(x) - 1`, accurate near zero."
    expm1(x::BitReal) = like(x, expm1_float(Float64(x)))

    """
    `log(x)` is the natural logarithm. `log(b, x)` is the logarithm to base `b`.

    Example:

        log(1)  # => 0.0
        log(2, 8)  # => 3.0
    """
    log(x::BitReal) = x < 0 ? throw(outside_domain(:log, float(x), "not negative")) : like(x, log_float(Float64(x)))

    "`log2(x)` is the logarithm to base 2."
    log2(x::BitReal) = x < 0 ? throw(outside_domain(:log2, float(x), "not negative")) : like(x, log2_float(Float64(x)))

    "`log10(x)` is the logarithm to base 10."
    function log10(x::BitReal)
        return x < 0 ? throw(outside_domain(:log10, float(x), "not negative")) : like(x, log10_float(Float64(x)))
    end

    "`log1p(x)` is `log(1 + x)`, accurate near zero."
    function log1p(x::BitReal)
        return x < -1 ? throw(outside_domain(:log1p, float(x), "at least -1")) : like(x, log1p_float(Float64(x)))
    end

    """
    `sin(x)` is the sine of an angle in radians.

    Example:

        sin(pi / 2)  # => 1.0
    """
    sin(x::BitReal) = isinf(x) ? throw(outside_domain(:sin, float(x), "finite")) : like(x, sin_float(Float64(x)))

    """
    `cos(x)` is the cosine of an angle in radians.

    Example:

        cos(0)  # => 1.0
    """
    cos(x::BitReal) = isinf(x) ? throw(outside_domain(:cos, float(x), "finite")) : like(x, cos_float(Float64(x)))

    "`tan(x)` is the tangent of an angle in radians."
    tan(x::BitReal) = isinf(x) ? throw(outside_domain(:tan, float(x), "finite")) : like(x, tan_float(Float64(x)))

    "`asin(x)` is the inverse sine, in radians."
    function asin(x::BitReal)
        return abs(x) > 1 ? throw(outside_domain(:asin, float(x), "in [-1, 1]")) : like(x, asin_float(Float64(x)))
    end

    "`acos(x)` is the inverse cosine, in radians."
    function acos(x::BitReal)
        return abs(x) > 1 ? throw(outside_domain(:acos, float(x), "in [-1, 1]")) : like(x, acos_float(Float64(x)))
    end

    "`atan(x)` is the inverse tangent, in radians. `atan(y, x)` is the angle of the point `(x, y)`."
    atan(x::BitReal) = like(x, atan_float(Float64(x)))
    atan(y::BitReal, x::BitReal) = like(float(y) + float(x), atan2_float(Float64(y), Float64(x)))

    "`sinh(x)` is the hyperbolic sine."
    sinh(x::BitReal) = like(x, sinh_float(Float64(x)))

    "`cosh(x)` is the hyperbolic cosine."
    cosh(x::BitReal) = like(x, cosh_float(Float64(x)))

    "`tanh(x)` is the hyperbolic tangent."
    tanh(x::BitReal) = like(x, tanh_float(Float64(x)))

    "`asinh(x)` is the inverse hyperbolic sine."
    asinh(x::BitReal) = like(x, asinh_float(Float64(x)))

    "`acosh(x)` is the inverse hyperbolic cosine."
    acosh(x::BitReal) = x < 1 ? throw(outside_domain(:acosh, float(x), "at least 1")) : like(x, acosh_float(Float64(x)))

    "`atanh(x)` is the inverse hyperbolic tangent."
    function atanh(x::BitReal)
        return abs(x) > 1 ? throw(outside_domain(:atanh, float(x), "in [-1, 1]")) : like(x, atanh_float(Float64(x)))
    end

    "`hypot(xs...)` is the root of the sum of squares, without overflow on the way."
    hypot(x::BitReal, y::BitReal) = like(x + y, hypotenuse(abs_float(Float64(x)), abs_float(Float64(y))))
end

# The root is corrected by the rounding errors of the squares, which `fma` gives exactly (Borges, 2019).
function hypotenuse(x::Float64, y::Float64)
    long, short = ifelse(x < y, y, x), ifelse(x < y, x, y)
    # Beyond these sizes the squares or their errors leave the range of floats.
    1e-140 < short && long < 1e150 || return hypot_float(x, y)
    root = sqrt_float(fma(long, long, short * short))
    square, long_square = root * root, long * long
    excess = fma(-short, short, square - long_square) + fma(root, root, -square) - fma(long, long, -long_square)
    return root - excess / 2root
end

"Another name for `sqrt`."
const √ = sqrt
"Another name for `cbrt`."
const ∛ = cbrt

"`fourthroot(x)`, or `∜x`, is the square root of the square root."
fourthroot(x::Number) = sqrt(sqrt(x))

"Another name for `fourthroot`."
const ∜ = fourthroot

# A result in the float type that goes with the argument.
like(::Float32, result::Float64) = convert_float(Float32, result)
like(::Real, result::Float64) = result

inverse_square(x::IEEEFloat) = abs2(inv(x))

function whole_power(x::F, n::BitInteger) where {F<:IEEEFloat}
    n == 1 && return x
    n == -1 && return inv(x)
    n == -2 && return inverse_square(x)
    # A large exponent loses its last bit as a float, and that bit decides the sign.
    magnitude = F(pow_float(abs(Float64(x)), Float64(n)))
    return isodd(n) ? copysign(magnitude, x) : magnitude
end

# Any other real number is made a float first.
function via_float(f, x::Real)
    converted = float(x)
    return typeof(converted) === typeof(x) ? throw(MethodError(f, (x,))) : f(converted)
end

# A program's own float has the functions that follow from its powers.
is_foreign_float(x::Real) = x isa AbstractFloat && !(x isa Float16)

sqrt(x::Real) = via_float(sqrt, x)
cbrt(x::Real) = is_foreign_float(x) ? copysign(abs(x)^(1 // 3), x) : via_float(cbrt, x)
exp(x::Real) = via_float(exp, x)
exp2(x::Real) = is_foreign_float(x) ? 2^x : via_float(exp2, x)
exp10(x::Real) = is_foreign_float(x) ? 10^x : via_float(exp10, x)
expm1(x::Real) = via_float(expm1, x)
log(x::Real) = via_float(log, x)
log2(x::Real) = via_float(log2, x)
log10(x::Real) = via_float(log10, x)
log1p(x::Real) = via_float(log1p, x)
sin(x::Real) = via_float(sin, x)
cos(x::Real) = via_float(cos, x)
tan(x::Real) = via_float(tan, x)
asin(x::Real) = via_float(asin, x)
acos(x::Real) = via_float(acos, x)
atan(x::Real) = via_float(atan, x)
sinh(x::Real) = via_float(sinh, x)
cosh(x::Real) = via_float(cosh, x)
tanh(x::Real) = via_float(tanh, x)
asinh(x::Real) = via_float(asinh, x)
acosh(x::Real) = via_float(acosh, x)
atanh(x::Real) = via_float(atanh, x)
function atan(y::Real, x::Real)
    a, b = promote(float(y), float(x))
    return typeof(a) === typeof(y) === typeof(x) ? throw(MethodError(atan, (y, x))) : atan(a, b)
end

function log(base::Number, x::Number)
    b, y = promote(base, x)
    return log(y) / log(b)
end

hypot(x::Number) = abs(float(x))
function hypot(x::Number, y::Number)
    a, b = map(float, promote(abs(x), abs(y)))
    return a isa IEEEFloat ? hypot(a, b) : scaled_hypot((a, b))
end
function hypot(x::Number, y::Number, z::Number, others::Number...)
    return scaled_hypot(map(n -> abs(float(n)), promote(x, y, z, others...)))
end

function scaled_hypot(sizes::Tuple)
    infinite = findfirst(isinf, sizes)
    infinite === nothing || return sizes[infinite]
    largest = max(sizes...)
    return iszero(largest) ? largest : largest * sqrt(sum(size -> abs2(size / largest), sizes))
end

"`evalpoly(x, coefficients)` evaluates a polynomial. The constant coefficient comes first."
function evalpoly(x, coefficients)
    result = coefficients[end]
    for i in lastindex(coefficients)-1:-1:firstindex(coefficients)
        result = muladd(x, result, coefficients[i])
    end
    return result
end

"`@evalpoly(x, coefficients...)` is `evalpoly(x, coefficients)`."
macro evalpoly(x, coefficients...)
    return :(evalpoly($(esc(x)), ($(map(esc, coefficients)...),)))
end
