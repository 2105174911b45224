# Finite differences with views, in-place broadcasts and a tridiagonal solve.
using LinearAlgebra, Statistics
n = 11
x = range(0, 1; length=n)
dx, dt = step(x), 0.002
u = @. sin(π * x)
function explicit!(u, r, steps)
    tmp = similar(u)
    for _ = 1:steps
        @views @. tmp[2:end-1] = u[2:end-1] + r * (u[1:end-2] - 2u[2:end-1] + u[3:end])
        tmp[[1, end]] .= 0
        u, tmp = tmp, u
    end
    u
end
r = dt / dx^2
a = explicit!(copy(u), r, 50)
A = Tridiagonal(fill(-r, n - 3), fill(1 + 2r, n - 2), fill(-r, n - 3))
b = u[2:end-1]
for _ in 1:50
    global b = A \ b
end
exact = exp(-π^2 * 0.1) .* sin.(π .* x)
println(round.(a; digits=4))
println(round(norm([0; b; 0] - exact, Inf); sigdigits=3), " ", round(mean(abs, a - exact); sigdigits=3))
println(isapprox(a, exact; rtol=0.01), " ", a ≈ reverse(a), " ", x[2:4], " ", collect(x)[4])
trapezoid(y, h) = h * (sum(y) - (y[begin] + y[end]) / 2)
println(round(trapezoid(x .^ 2, dx), digits=6), " ", round.(diff(x .^ 2) ./ diff(x), digits=3))
