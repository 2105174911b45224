# Roots, integrals and differential equations, in tables.
using Printf

function newton(f, df, x; tol=1e-12, maxiter=50)
    for i in 1:maxiter
        step = f(x) / df(x)
        x -= step
        abs(step) < tol && return (root=x, iterations=i)
    end
    error("no convergence")
end
println(newton(x -> x^2 - 2, x -> 2x, 1.0))
z = newton(z -> z^3 - 1, z -> 3z^2, -1.0 + 1im).root
println(round(z, digits=6), " ", round(rad2deg(angle(z))))

trapezoid(f, a, b, n) = (h = (b - a) / n; h * (sum(f, range(a, b; length=n + 1)) - (f(a) + f(b)) / 2))
simpson(f, a, b, n) = (4trapezoid(f, a, b, 2n) - trapezoid(f, a, b, n)) / 3
println(rpad("n", 6), lpad("trapezoid", 14), lpad("error", 12), "\n", "─"^32)
for n in 2 .^ (1:2:7)
    @printf "%-6d%14.10f%12.3e\n" n trapezoid(sin, 0, π, n) abs(simpson(sin, 0, π, n) - 2)
end

function rk4(f, y, ts)
    h = step(ts)
    map(ts[1:end-1]) do t
        k₁ = f(t, y); k₂ = f(t + h / 2, y + h / 2 * k₁); k₃ = f(t + h / 2, y + h / 2 * k₂); k₄ = f(t + h, y + h * k₃)
        y += h * (k₁ + 2k₂ + 2k₃ + k₄) / 6
    end
end
ys = rk4((t, y) -> t * √y, 1.0, 0:0.1:10)
foreach(i -> @printf("y(%4.1f) = %10.5f  %g\n", i / 10, ys[i], round(ys[i] - ((i / 10)^2 + 4)^2 / 16, sigdigits=3)), 20:40:100)

haversine(φ₁, λ₁, φ₂, λ₂) = 2 * 6372.8 * asin(sqrt(sind((φ₂ - φ₁) / 2)^2 + cosd(φ₁) * cosd(φ₂) * sind((λ₂ - λ₁) / 2)^2))
println(round(haversine(36.12, -86.67, 33.94, -118.4); digits=3))
agm(a::T, g::T) where {T<:AbstractFloat} = abs(a - g) <= 2eps(a) ? a : agm((a + g) / 2, sqrt(a * g))
println(agm(1.0, 1 / √2), " ", agm(1f0, 0.5f0))
fft(x) = length(x) == 1 ? complex(float(x)) : let n = length(x), e = fft(x[1:2:n]), o = fft(x[2:2:n]) .* cispi.(-2 .* (0:n÷2-1) ./ n)
    vcat(e + o, e - o)
end
println(round.(abs.(fft([1, 1, 1, 1, 0, 0, 0, 0])), digits=3))
