mutable struct M; a; b; end
m = M(1, 2)
m.a, m.b = m.b, m.a
(a, (b, c)), d = (1, (2, 3)), 4
x, y... = 1, 2, 3
p..., q = 1, 2, 3
(; a, b) = m
k, v = :k => 1
h, t... = "héllo"
u::Float64, w = 1, 2
println(m, a, b, c, d, x, y, p, q, k, v, h, t, u)
