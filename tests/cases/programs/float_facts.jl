# What courses show about floating-point numbers.
using Printf
@show 0.1 + 0.2 0.1 + 0.2 == 0.3 eps(1.0) eps(Float32) nextfloat(0.0) floatmax(Float32)
@show 1 / 0 -1 / 0 0 / 0 Inf - Inf NaN == NaN isequal(NaN, NaN) 0.0 == -0.0 1 / -0.0
@show typemax(Int) + 1 2^64 2.0^64 big(2)^64 10^-2 7 ÷ 2 7 / 2 7 % -2 mod(7, -2) 7.5 ÷ 2 7 \ 14
@show Float32(0.1) Float64(0.1f0) 1f0 + 1 1f0 + 1.0 Int8(100) + Int8(100) 1e308 * 10 sqrt(2)^2 - 2
@show round(2.5) round(3.5) round(-2.5, RoundNearestTiesAway) round(1234.567, sigdigits=2) floor(-0.5) ceil(Int, 1e-9)
for T in (Int8, UInt16, Int32, Int128, Float32, Float64, Bool)
    println(lpad(T, 8), ": ", sizeof(T), " [", typemin(T), ", ", typemax(T), "] ", supertype(T))
end
function kahan(xs)
    total = c = zero(eltype(xs))
    for x in xs
        y = x - c
        t = total + y
        c, total = (t - total) - y, t
    end
    total
end
println(kahan(Float32[10000, π, ℯ]), " ", foldl(+, Float32[10000, π, ℯ]))
for x in (1e-7, 0.00012345, 123456.789, 1e6, 1e21, -0.0)
    @printf("%12g|%-12.4g|%12.3e|%8.0f|%s\n", x, x, x, x, x)
end
@printf("%.20f %.0f %.0f %5.1f%% %c %5s %-5s| %+.2e %a\n", 0.1, 0.5, 1.5, 99.95, 'λ', true, :ok, 12345.678, 0.75)
println(Rational(0.1), " ", frexp(10.0), " ", modf(-2.75), " ", significand(10.0), " ", exponent(1e-3), " ", 5 |> float |> inv)
println([1e-3, 1e5, 1e6], [1.5f0, 2], (1.0, 2f0, 0x3), [1 + 2im, 0.5], [1 // 2, 2], Any[π, ℯ], [true, false], ['a', 'b'], [nothing, 1])
display([1/3 1e6; -2.5 NaN]); display([1.5 + 2im, -10im]); display(π); display(Float32[1/3, 1e10])
