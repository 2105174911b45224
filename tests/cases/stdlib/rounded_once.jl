# `fma` and `hypot` give the float that is nearest to the exact result.

println(fma(nextfloat(1f0), prevfloat(1f0, 2) / 2^24, nextfloat(1f0)), " ", fma(0.1, 10.0, -1.0), " ", fma(Inf, 0.0, 1.0))

sides = [sqrt(k) * 10.0^e for k in 2:12 for e in (-200, -139, -9, 0, 1, 149, 200)]
println(count(hypot(x, y) != Float64(sqrt(big(x)^2 + big(y)^2)) for x in sides, y in sides if 1e-140 < x < y < 1e150))
println([hypot(x, y) for (x, y) in ((3, -4), (0.0, -0.0), (Inf, NaN), (NaN, Inf), (1, NaN), (NaN, 1), (3e300, 4e300))])
println(hypot(3f0, 4f0) === 5f0, " ", hypot(3e-320, 4e-320), " ", hypot(typemin(Int), 0))
