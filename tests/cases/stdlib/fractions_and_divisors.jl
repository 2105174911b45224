# Fractions with infinite, complex and irrational values, and divisors of mixed types.
println(Rational{Int16}(500000, 1000000), " ", -Rational(true), " ", Rational{Int}(-2, UInt(4)))
println((round(Float64, -1 // 0), floor(Rational, 1 // 0), ceil(Int, 7 // 2)))
println((gcdx(4 // 35, 10 // 21), gcdx(1 // 3, 2), gcdx(1 // 0, 1 // 2), gcdx(-7), gcdx(15 // 1, 12 // 1, 20 // 1)))
println((gcd(UInt32(6), Int8(-50)), lcm(-4, UInt(6)), gcdx(UInt16(100), Int8(-101))))
println((invmod(3, UInt8), invmod(Int8(-5)), invmod(0x07, Int64)))
z = 1 // 2 + 2im // 3
println((numerator(z), denominator(z), rationalize(0.5 + 0.25im), rationalize(Int, 0.33, 0.01)))
println((rationalize(pi), Rational{Int32}(pi), rationalize(Int8, pi), rationalize(pi; tol = 0.01)))
println((rationalize(pi) < pi, rationalize(pi) > pi, 22 // 7 >= pi, 3 // 1 <= pi, pi < 1 // 0))
try
    rationalize(0.5; tol = -1)
catch e
    println(typeof(e))
end
