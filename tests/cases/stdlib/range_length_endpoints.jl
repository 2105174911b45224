# `range(a, b; length)` starts at exactly `a` and ends at exactly `b`.
# tiers: auto
ends = [(sin(i), 7cos(3i), 2 + i % 9) for i in 1:2000]
println(count(((a, b, n),) -> first(range(a, b; length = n)) != a, ends))
println(count(((a, b, n),) -> last(range(a, b; length = n)) != b, ends))
println(collect(range(-floatmax(), floatmax(); length = 3)))
