using Printf

abstract type Stepper end
struct Euler <: Stepper end
struct Midpoint <: Stepper end
struct RK4 <: Stepper end

Base.@kwdef struct Problem{F,U,P}
    f::F
    u0::U
    tspan::NTuple{2,Float64} = (0, 1)
    p::P = nothing
end

advance(::Euler, f, u, t, h) = u .+ h .* f(u, t)
advance(::Midpoint, f, u, t, h) = @. u + h * $f($advance($Euler(), f, u, t, h / 2), t + h / 2)
function advance(::RK4, f, u, t, h)
    k₁ = f(u, t)
    k₂ = f(@.(u + h / 2 * k₁), t + h / 2)
    k₃ = f(@.(u + h / 2 * k₂), t + h / 2)
    k₄ = f(@.(u + h * k₃), t + h)
    @. u + h / 6 * (k₁ + 2k₂ + 2k₃ + k₄)
end

function solve((; f, u0, tspan, p)::Problem, method::Stepper = RK4(); n = 100, callback = Returns(false))
    ts = range(tspan...; length = n + 1)
    us = [float.(u0)]
    for t in ts[begin:end-1]
        push!(us, advance(method, (u, t) -> f(u, p, t), us[end], t, step(ts)))
        callback(us[end]) && break
    end
    return (t = ts[1:length(us)], u = us)
end

decay = Problem(f = (u, λ, _) -> -λ * u, u0 = 1, p = 2.0, tspan = (0.0, 1.0))
for M in (Euler, Midpoint, RK4)
    errors = [abs(solve(decay, M(); n).u[end] - exp(-2)) for n in (20, 40)]
    @printf("%-9s error %.2e  order %.1f\n", nameof(M), errors[2], log2(/(errors...)))
end

lotka((x, y), (; α, β, γ, δ), t) = (α * x - β * x * y, δ * x * y - γ * y)
solution = solve(Problem(lotka, (10, 5), (0.0, 15.0), (α = 1.1, β = 0.4, γ = 0.4, δ = 0.1)); n = 600)
@printf "prey %.3f to %.3f, %s\n" extrema(first, solution.u)... eltype(solution.u)

ball = Problem(; f = (u, g, t) -> [u[2], -g], u0 = [0, 12], p = 9.81, tspan = (0.0, 10.0))
flight = solve(ball; n = 1000, callback = u -> u[1] < 0)
println(flight.t, " ", round(maximum(first.(flight.u)), digits = 2))
