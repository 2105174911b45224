# Least squares, gradient descent and summary statistics.
using LinearAlgebra, Statistics
x = collect(1.0:8.0)
y = [2.1, 3.9, 6.2, 7.8, 10.1, 12.2, 13.8, 16.1]
X = [ones(length(x)) x x .^ 2]
β = X \ y
println(round.(β, digits=5), " ", β ≈ inv(X'X) * X'y)
residuals = y - X * β
println("R² = ", round(1 - sum(abs2, residuals) / sum(abs2, y .- mean(y)), digits=5))
Z = (X[:, 2:3] .- mean(X[:, 2:3], dims=1)) ./ std(X[:, 2:3], dims=1)
display(round.(Z[1:3, :], digits=3))
function descend(X, y; η=0.1, epochs=200)
    w, b = zeros(size(X, 2)), 0.0
    for _ in 1:epochs
        err = X * w .+ b .- y
        w -= η * X' * err / length(y)
        b -= η * mean(err)
    end
    (; w=round.(w; digits=3), b=round(b; digits=3))
end
println(descend(Z, y))
softmax(v) = (e = exp.(v .- maximum(v)); e / sum(e))
println(round.(mapslices(softmax, [1.0 2 3; 1 1 1]; dims=2), digits=3))
println(round.((cor(x, y), median(y), quantile(y, 0.25), var(y)), digits=4))
V = [xi^p for xi in [0, 1, 2], p in 0:2]
println(V \ [1, 3, 7], " ", Rational.(V) \ [1, 2, 5], " ", rank(V), " ", tr(V))
