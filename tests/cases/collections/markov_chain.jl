# Probability vectors, histograms and moving statistics.
using Statistics, LinearAlgebra, Printf
P = [0.9 0.075 0.025; 0.15 0.8 0.05; 0.25 0.25 0.5]
@assert all(sum(P, dims=2) .≈ 1)
π0 = [1 0 0] * P^100
println(round.(π0, digits=4), round.([P' - I; ones(1, 3)] \ [0, 0, 0, 1], digits=4))
state = 12345
uniform() = (global state = (1103515245state + 12345) % 2^31) / 2^31
draw(p) = searchsortedfirst(cumsum(p), uniform())
path = accumulate((s, _) -> draw(P[s, :]), 1:500; init=1)
println([mean(path .== s) for s in 1:3], " ", mean(==(1), path))
samples = [sum(uniform() for _ in 1:12) - 6 for _ in 1:300]
edges = -3:1.0:3
bins = [count(x -> lo <= x < hi, samples) for (lo, hi) in zip(edges, edges[2:end])]
for (e, n) in zip(edges, bins)
    @printf("%5.1f %s\n", e, "*"^(n ÷ 10))
end
@printf("%.4f %.4f %.4f %.4f\n", mean(samples), std(samples), median(samples), -(quantile(samples, (0.75, 0.25))...))
moving(v, k) = [mean(@view v[i-k+1:i]) for i in k:length(v)]
println(moving([1, 3, 5, 10], 2), " ", round(cor(samples[1:end-1], samples[2:end]), digits=4))
table = reshape(samples, :, 3)
display(round.(cov(table), digits=3))
println(round.(vcat(mean(table, dims=1), median(table, dims=1), var(table, dims=1)), digits=3))
