# The elementary functions and the constants, to the last bit of a BigFloat.
# tiers: auto
using Base.MathConstants
foreach(c -> println(big(c)), (π, ℯ, φ, γ, catalan))
for f in (exp, expm1, log, log2, log1p, cbrt, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, atanh, sinpi)
    println(f, " ", f(big"0.3"))
end
foreach(println, (sin(big(pi)), sin(big(1e100)), big(2)^0.5, log10(big(10)^30), atan(big(1.0), -2), cosd(big(90))))
Base.@irrational root2 1.4142135623730951 sqrt(big(2))
println(big(root2), " ", 1.4142135623730951 < root2)
