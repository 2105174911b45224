# Exact remainders of floats in each rounding mode, and angle functions of complex and tiny numbers.
for (x, y) in ((5.0, 2.0), (7.0, 2), (-7.5, 2.0), (1e300, 7.0), (-4.0, 2.0), (3.0, -Inf), (1.0, 0.0), (5.5f0, -2.0f0))
    println(map(mode -> rem(x, y, mode), (RoundNearest, RoundUp, RoundFromZero)))
end
println((mod2pi(Inf), rem2pi(-Inf32, RoundNearest)))
println((sinc(0), sinc(2), sinc(0 // 1), sinc(5e-313), sinc(Inf + 3im), sinc(0.0f0), cosc(0.0), cosc(0)))
for f in (sinc, cosc, deg2rad, rad2deg, sind, cosd, tand, asind, atand)
    println(round(f(0.3 + 0.2im); sigdigits = 10))
end
println((round(cosc(0.005); sigdigits = 13), round(cosc(0.001im); sigdigits = 13), typeof(cosc(0.001f0))))
println((maxintfloat(Float64, Int32), maxintfloat(Float32, Int64), isapprox(1, 1 + 1e-12; norm = x -> 1)))
println((parse(Bool, "01"), parse(Bool, " false "), tryparse(Bool, "2"), tryparse(Bool, "no"), widen(pi)))
println((nextfloat(1.0, typemax(UInt128)), nextfloat(1.0, typemin(Int128)), nextfloat(1.0f0, -2)))
