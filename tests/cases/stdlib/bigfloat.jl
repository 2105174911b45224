# BigFloat arithmetic, conversions, precision and printing.
# tiers: auto
using Printf
b = big"1.5"
foreach(println, (big(1) / 3, sqrt(big(2)), big"0.1", big(0.1), big"1e-5", big(1e6), big(7) * 2.5, b - 1e-300))
foreach(println, (eps(BigFloat), floatmax(BigFloat), nextfloat(b), -zero(b), b / 0, mod(b, -0.4), b^-2))
println((Float64(big"1e-320"), Float64(big"1e400"), Float32(big"0.1"), round(Int, b), floor(BigInt, b * 10^18)))
println((b == 3 // 2, big"0.1" == 0.1, big(pi) < pi, hash(b) == hash(1.5), hash(big(2.0)^99 + 1) == hash(big(2)^99 + 1)))
println(setprecision(() -> big(1) / 3, 50), " ", precision(BigFloat), " ", BigFloat(1 // 3, RoundUp; precision = 10))
println(tryparse(BigFloat, "1e"), " ", rationalize(big"0.1"), " ", collect(big(1.0):b:4))
println(repr(big(pi); context = :compact => true))
@printf("%.40f|%10.3e|%g|%+08.2f|%d%%\n", big(pi), big"1e400", big"0.0001234", b, 3)
