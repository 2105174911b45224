# Powers, logarithms and trigonometry of complex numbers.
#
# At infinities, NaN and signed zeros they follow Annex G of the C standard. A shortcut at a finite value is not taken
# for a number that is being differentiated, since it would lose the derivative along the other axis.

function sqrt(z::Complex)
    re, im = reim(float(z))
    iszero(z) && return Complex(zero(re), im)
    isinf(im) && return Complex(abs(im), im)
    larger = sqrt((re >= 0 ? re : -re) / 2 + abs(z) / 2)
    smaller = abs(im) / 2larger
    return re >= 0 ? Complex(larger, copysign(smaller, im)) : Complex(smaller, copysign(larger, im))
end

# The sine and the cosine, which are NaN for an infinite angle.
circular_parts(x::Real) = isinf(x) ? (oftype(x, NaN), oftype(x, NaN)) : (sin(x), cos(x))

# A product in which a zero on the right wins over an infinity or NaN on the left.
times_or_zero(x::Real, y::Real) = !isfinite(x) && iszero(y) ? (isnan(x) ? y : flipsign(y, x)) : x * y

function exp(z::Complex)
    x, y = reim(float(z))
    iszero(y) && !is_tracked(z) && return Complex(exp(x), y)
    if isinf(x) && !isfinite(y)
        return x > 0 ? Complex(-x, oftype(y, NaN)) : Complex(-zero(x), copysign(zero(y), y))
    end
    sine, cosine = circular_parts(y)
    return exp(x) * Complex(cosine, sine)
end

function expm1(z::Complex)
    x, y = reim(float(z))
    iszero(y) && !is_tracked(z) && return Complex(expm1(x), y)
    isfinite(z) && isfinite(exp(x)) || return exp(z) - 1
    return Complex(expm1(x) * cos(y) - 2sin(y / 2)^2, exp(x) * sin(y))
end

function sinh(z::Complex)
    x, y = reim(float(z))
    sine, cosine = circular_parts(y)
    !isfinite(y) && (iszero(x) || isinf(x)) && return Complex(x, sine)
    return Complex(sinh(x) * cosine, times_or_zero(cosh(x), sine))
end

function cosh(z::Complex)
    x, y = reim(float(z))
    sine, cosine = circular_parts(y)
    !isfinite(y) && iszero(x) && return Complex(cosine, isnan(y) ? zero(x) : flipsign(x, y))
    !isfinite(y) && isinf(x) && return Complex(abs(x), sine)
    return Complex(cosh(x) * cosine, times_or_zero(sinh(x), sine))
end

# Kahan's formula, which does not overflow where `sinh` and `cosh` do.
function tanh(z::Complex)
    x, y = reim(float(z))
    isnan(x) && iszero(y) && return Complex(x, y)
    if x isa IEEEFloat && 4abs(x) > asinh(floatmax(x))
        return Complex(copysign(one(x), x), copysign(zero(y), isfinite(y) ? sin(y) * cos(y) : y))
    end
    t, s = tan(y), sinh(x)
    secant_squared, c = 1 + t * t, sqrt(1 + s * s)
    return Complex(secant_squared * c * s, t) / (1 + secant_squared * s * s)
end

sin(z::Complex) = with_quarter_turn(sinh, float(z))
cos(z::Complex) = cosh(Complex(-float(z.im), float(z.re)))
tan(z::Complex) = with_quarter_turn(tanh, float(z))
log(z::Complex) = Complex(log(abs(z)), angle(z))
log2(z::Complex) = log(z) / log(oftype(float(z.re), 2))
log10(z::Complex) = log(z) / log(oftype(float(z.re), 10))
exp2(z::Complex) = exp2(z.re) * cis(z.im * log(oftype(float(z.im), 2)))
exp10(z::Complex) = exp10(z.re) * cis(z.im * log(oftype(float(z.im), 10)))
log1p(z::Complex) = abs(z) < 0.5 ? Complex(log1p(2z.re + abs2(z)) / 2, angle(1 + z)) : log(1 + z)

function sinpi(z::Complex)
    isfinite(z) || return sin(pi * z)
    return Complex(times_or_zero(cosh(pi * z.im), sinpi(z.re)), times_or_zero(sinh(pi * z.im), cospi(z.re)))
end

function cospi(z::Complex)
    isfinite(z) || return cos(pi * z)
    return Complex(times_or_zero(cosh(pi * z.im), cospi(z.re)), -times_or_zero(sinh(pi * z.im), sinpi(z.re)))
end

# Kahan's formulas, which put the branch cuts where the signs of zeros say.
function asin(z::Complex)
    isfinite(z) || return with_quarter_turn(asinh, z)
    below, above = sqrt(1 - float(z)), sqrt(1 + float(z))
    return Complex(atan(z.re, real(below * above)), asinh(imag(conj(below) * above)))
end
function acos(z::Complex)
    if !isfinite(z)
        w = acosh(z)
        return Complex(iszero(z.re) ? oftype(w.im, pi / 2) : abs(w.im), isnan(z.im) ? w.re : flipsign(-w.re, z.im))
    end
    below, above = sqrt(1 - float(z)), sqrt(1 + float(z))
    return Complex(2atan(below.re, above.re), asinh(imag(conj(above) * below)))
end
function acosh(z::Complex)
    isfinite(z) || return log(z)
    below, above = sqrt(float(z) - 1), sqrt(float(z) + 1)
    return Complex(asinh(real(conj(below) * above)), 2atan(below.im, above.re))
end

function asinh(z::Complex)
    isfinite(z) && return with_quarter_turn(asin, float(z))
    isnan(z.re) && iszero(z.im) && return z
    return Complex(copysign(abs(z), z.re), atan(z.im, abs(z.re)))
end

function atanh(z::Complex)
    x, y = reim(float(z))
    isinf(z) && return Complex(copysign(zero(x), x), isnan(y) ? y : copysign(oftype(y, pi / 2), y))
    iszero(x) && !is_tracked(z) && return Complex(x, atan(y))
    signbit(x) && return -atanh(Complex(-x, -y))
    gap = (1 - x)^2 + y^2
    isinf(gap) && return Complex(real(inv(z)), copysign(oftype(y, pi) / 2, y))
    # Next to the pole at 1 the squares may underflow.
    stretch = isone(1 + gap) ? 2log(hypot(1 + x, y) / hypot(1 - x, y)) : log1p(4x / gap)
    return Complex(stretch / 4, atan(2y, (1 - x) * (1 + x) - y^2) / 2)
end

atan(z::Complex) = with_quarter_turn(atanh, float(z))

# `f(im * z) / im`.
function with_quarter_turn(f, z::Complex)
    w = f(Complex(-z.im, z.re))
    return Complex(w.im, -w.re)
end

^(z::Complex{Bool}, n::Integer) = Complex{Int}(z)^n
^(z::Complex, n::Integer) = n < 0 && !(z.re isa Integer) ? power_by_squaring(inv(z), -n) : power_by_squaring(z, n)
function ^(base::Complex{T}, exponent::Complex{T}) where {T}
    z, p = float(base), float(exponent)
    if isinteger(p) && !is_tracked(p) && abs(p.re) <= typemax(Int32)
        iszero(p) && return Complex(one(z.re), flipsign(p.re, z.im))
        return isreal(z) && !isfinite(z) ? Complex(z.re^p.re, flipsign(z.im, p.re)) : z^Int(p.re)
    end
    iszero(z) && return p.re > 0 ? z : Complex(oftype(z.re, NaN), oftype(z.re, NaN))
    is_real = isreal(z) && !is_tracked(z, p)
    is_real && z.re > 0 && isreal(p) && return Complex(z.re^p.re, flipsign(z.im, p.re))
    is_real && z.re > 0 && return from_polar(z.re^p.re, p.im * log(z.re))
    is_real && z.re < 0 && isreal(p) && isfinite(p) && return (-z.re)^p.re * cispi(flipsign(p.re, z.im))
    size, direction = abs(z), angle(z)
    isreal(p) && !is_tracked(p) && return from_polar(size^p.re, p.re * direction)
    return from_polar(size^p.re * exp(-p.im * direction), p.re * direction + p.im * log(size))
end

# A real base has no side of the real axis, so the zero of the exponent gives the result its side.
function ^(x::Union{Integer,AbstractFloat,Rational}, p::Complex)
    power = ^(promote(x, p)...)
    takes_side = x > 0 && isreal(p) && !isinteger(p) && !is_tracked(x, p)
    return takes_side ? Complex(power.re, flipsign(oftype(power.im, p.im), x - 1)) : power
end

function from_polar(size::Real, direction::Real)
    iszero(size) && !isfinite(direction) && return Complex(size, size)
    sine, cosine = circular_parts(direction)
    return size * Complex(cosine, sine)
end
