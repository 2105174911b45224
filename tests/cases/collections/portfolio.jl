# Covariances, weights and compounding.
using LinearAlgebra, Statistics
R = [0.02 0.01 -0.01; -0.01 0.03 0.02; 0.03 -0.02 0.01; 0.01 0.02 0.04; 0.0 0.01 -0.02]
μ, Σ = vec(mean(R, dims=1)), cov(R)
w = Σ \ ones(3)
w ./= sum(w)
println(round.(w, digits=4), " ", round(μ'w, digits=6), " ", round(sqrt(w'Σ * w), digits=6), " ", round(std(R * w), digits=6))
D = Diagonal(1 ./ sqrt.(diag(Σ)))
println(D * Σ * D ≈ cor(R), " ", round.(cumprod(1 .+ R, dims=1)[end, :], digits=4))
npv(r, flows) = sum(flows ./ (1 + r) .^ (eachindex(flows) .- 1))
println(round.(npv.(0:0.05:0.1, [[-100, 60, 60]]), digits=2))
payoff = max.(100 * 1.1 .^ (-3:2:3) .- 100, 0)
while length(payoff) > 1
    global payoff = (payoff[1:end-1] + payoff[2:end]) / 2
end
println(round(payoff[], digits=4))
