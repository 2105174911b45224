# `cumsum` rounds as Julia does, on both sides of the length at which it splits a vector.
println(cumsum([0.1, 0.2, 0.3, 0.4, 0.7]))
println(accumulate(+, [0.1, 0.2, 0.3, 0.4, 0.7]))
println(cumsum([0.1, 0.2, 0.3, 0.4, 0.7]; dims = 1))
println(cumsum(x for x in [0.1, 0.2, 0.3, 0.4, 0.7]))
println([sum(reinterpret(UInt64, cumsum([1 / k for k in 1:n]))) for n in (5, 128, 129, 130, 257, 1000, 5001)])
