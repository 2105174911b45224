# Divisors, fractions and powers at the ends of the integer types.
# tiers: auto
outcome(f) = try f() catch problem; typeof(problem) end
println(Rational{Int8}(-128) / Rational{Int8}(-128), " ", Rational{Int}(UInt(1), typemin(Int32)))
println(gcdx(Int8(-128), UInt16(256)), " ", invmod(Int8(-1), Int8(-128)), " ", outcome(() -> lcm(Rational{Int}[])))
println(outcome(() -> nextpow(Int8(4), 128)), " ", outcome(() -> ndigits(big(0); base = 1)), " ", repr(string(big(0); pad = 0)))
println(flipsign(true, 4), " ", outcome(() -> big"1_"), " ", big"1_000", " ", ispow2(floatmin(BigFloat)))
println(nextfloat.((-Inf, -5.0e-324, -0.0, floatmax(), Inf, NaN)), " ", prevfloat(0.0f0))
