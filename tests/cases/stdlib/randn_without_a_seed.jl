# Without a seed `randn` has the right distribution too, and a copy of the generator gives the same numbers.
using Random

xs = randn(Xoshiro(), 200_000)
share(limit) = count(x -> abs(x) < limit, xs) / length(xs)
println(abs(sum(xs) / length(xs)) < 0.02, " ", abs(sum(abs2, xs) / length(xs) - 1) < 0.03)
println(abs(share(1) - 0.6827) < 0.01, " ", abs(share(2) - 0.9545) < 0.005, " ", 10 < count(x -> abs(x) > 3.66, xs) < 110)

twin = copy(Random.default_rng())
println(twin == Random.default_rng(), " ", randn(twin, 3) == randn(3))
Random.seed!(7)
println(randn(3) == randn(Xoshiro(7), 3))
