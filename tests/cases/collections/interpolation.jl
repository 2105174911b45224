# Finite differences, splines and quadrature on ranges.
using LinearAlgebra
xs = LinRange(0, 2, 5)
ys = xs .^ 3 .- 2xs
lagrange(x) = sum(ys[j] * prod((x - xs[m]) / (xs[j] - xs[m]) for m in eachindex(xs) if m ≠ j) for j in eachindex(ys))
function linear(x)
    i = clamp(searchsortedlast(xs, x), firstindex(xs), lastindex(xs) - 1)
    t = (x - xs[i]) / (xs[i+1] - xs[i])
    [1 - t, t] ⋅ ys[i:i+1]
end
println(round.([lagrange.(0.25:0.5:2) linear.(0.25:0.5:2)], digits=6))
table = [collect(ys)]
for k in 1:4
    push!(table, diff(last(table)) ./ (xs[k+1:end] - xs[1:end-k]))
end
println(first.(table))
function simpson(f, a, b, n)
    w = [1; repeat([4, 2], n ÷ 2)[1:end-1]; 1]
    (b - a) / 3n * w'f.(range(a, b, n + 1))
end
println(round(simpson(sin, 0, π, 10), digits=8))
n = 4
D2 = diagm(-1 => ones(n - 1), 0 => -2ones(n), 1 => ones(n - 1))
println(D2 == SymTridiagonal(fill(-2, n), fill(1, n - 1)), " ", round.(-D2 \ ones(n), digits=9), " ", size(kron(I(n), D2) + kron(D2, I(n))))
chebyshev = cos.((2 .* (1:3) .- 1) .* π ./ 6)
println(round.(chebyshev; digits=5), " ", 2.0 .^ -(1:3), " ", log2.(10.0 .^ (0:1)), " ", [f(x) for f in (floor, ceil), x in -0.5:1:1])
X, Y = repeat((1:3)', 2), repeat(1:2, 1, 3)
println(hypot.(X, Y) .|> x -> round(x; digits=2), ones(2) * (1:3)' == X)
