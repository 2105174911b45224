# Quotients and roundings that are off by one.
# tiers: auto
println(count(div(x, y, r) != div(Int(x), Int(y), r) for x in Int8(-128):Int8(127), y in Int8(-128):Int8(-2), r in (RoundNearest, RoundNearestTiesAway, RoundNearestTiesUp)))
println(count(k -> fld(k, 0.75f0) != floor(k / 0.75), 5_000_001:5_001_000))
println(floor(Float32, 2^40 - 1) <= 2^40 - 1)
println(Float32(big(2)^70 + big(2)^46 + 1) == nextfloat(2f0^70))
println(ceil(3.5; digits = -400))
println(isapprox(typemin(Int), 0))
println(count(x -> x^-2 != x^-2.0, 0.01:0.01:3))
