# Random arrays, judged only by what must hold for any numbers drawn.
using Random, Statistics, LinearAlgebra
Random.seed!(1)
points = rand(2, 4000)
println(abs(4mean(sum(abs2, points; dims=1) .< 1) - π) < 0.2)
walks = cumsum(rand((-1, 1), 50, 200), dims=1)
println(size(walks), " ", all(abs.(diff(walks, dims=1)) .== 1), " ", 20 < var(walks[end, :]) < 90)
deck = shuffle(repeat(1:13, 4))
hands = reshape(deck[1:20], 5, 4)
println(sort(deck) == repeat(1:13, inner=4), " ", size(sort(hands, dims=1)), " ", isperm(randperm(9)))
bootstrap(v, n) = [mean(rand(v, length(v))) for _ in 1:n]
lo, hi = quantile(bootstrap(1:10, 300), [0.025, 0.975])
println(lo < 5.5 < hi)
spins = rand([-1, 1], 6, 6)
energy(s) = -sum(s .* (circshift(s, (1, 0)) + circshift(s, (0, 1))))
println(energy(spins) % 4 == 0, " ", energy(one.(spins)), " ", typeof(rand(3) .< 0.5), " ", typeof(bitrand(2)), " ", eltype(randn(Float32, 2, 2) * ones(2)))
A = randn(5, 5)
S = A'A + I
println(issymmetric(S), " ", S * inv(S) ≈ I, " ", det(S) ≈ det(S'), " ", tr(A * S) ≈ tr(S * A), " ", norm(S \ (S * ones(5)) .- 1) < 1e-8)
birthday(n) = mean(!allunique(rand(1:365, n)) for _ in 1:200)
println(birthday(2) < 0.1 < 0.9 < birthday(70), " ", size(cor(randn(9, 3))), " ", length(randsubseq(1:9, 1.0)))
