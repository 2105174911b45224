f(a, b = 2, rest...) = (a, b, rest)
println(f(1), f(1, 3), f(1, 3, 4, 5))
g(xs::Vararg{Int,N}) where {N} = N
println(g(), g(1, 2))
h((a, b), (; x); k = 1) = a + b + x + k
println(h((1, 2), (x = 3,)))
