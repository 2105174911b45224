# The library's float functions have the derivatives that central differences show. What has no rule throws.
# tiers: auto
using Derivatives, LinearAlgebra, Statistics

function check(f, x, name = f)
    expected = (f(x + 1e-6) - f(x - 1e-6)) / 2e-6
    found = try
        (derivative(f, x), gradient(f, x)[1])
    catch err
        return println(name, ": ", sprint(showerror, err))
    end
    all(slope -> isapprox(slope, expected; rtol = 1e-5, atol = 1e-7), found) || println(name, ": ", found, ", not ", expected)
end

for f in (
    +, -, abs, abs2, inv, sign, sqrt, cbrt, exp, exp2, exp10, expm1, log, log2, log10, log1p, sin, cos, tan, asin, acos, atan,
    sinh, cosh, tanh, asinh, atanh, sec, csc, cot, sech, csch, coth, acot, sind, cosd, tand, asind, acosd, atand, sinpi, cospi,
    sinc, deg2rad, rad2deg, mod2pi, floor, ceil, round, trunc, float, real, conj, imag, zero, one, identity, nextfloat, prevfloat,
    significand, Float64, AbstractFloat,
)
    check(f, 0.3)
end
foreach(f -> check(f, 1.7), (acosh, asec, acsc))
foreach(f -> check(f, 0.0), (sind, sinpi, tand, sinc))

for f in (+, -, *, /, \, ^, min, max, mod, rem, div, fld, cld, hypot, atan, log, copysign, flipsign)
    check(x -> f(x, 0.7), 1.9, "$f, first")
    check(x -> f(1.9, x), 0.7, "$f, second")
end

for (i, f) in enumerate((
    x -> clamp(x, 0, 1), x -> fma(x, x, x), x -> muladd(x, 2, x), x -> ldexp(x, 3), x -> sincos(x)[2], x -> modf(x)[1],
    x -> x^3 + x^-2 + 2^x + ℯ^x, x -> pi * x + x / pi, x -> x * true + x * (1 // 2), x -> abs((x + 2im)^2), x -> real(exp(x * im)),
    x -> evalpoly(x, (1, 2, 3)), x -> norm([x, 2x, 1]), x -> mean([x, x^2]), x -> std([x, 1, 2]), x -> maximum([x, 0.1, x^2]),
    x -> prod(fill(x, 3)), x -> sort([1.0, x, -x])[1], x -> cumsum([x, x])[2], x -> minmax(x, 2)[1], x -> Dict(:a => x)[:a],
    x -> sum(reshape([x, x, 1, 2], 2, 2)' * [x, 1]), x -> convert(Float64, x), x -> promote(x, 1)[1], x -> deepcopy([x])[1],
    x -> try throw(DomainError(2x)) catch err; err.val end, x -> ifelse(x > 0, x, 0.0), x -> sum(view([x, x, x], 2:3)),
    x -> sum(range(x, 1; length = 3)), x -> sum(x:0.5:1),
))
    check(f, 0.3, "function $i")
end
println("done")
