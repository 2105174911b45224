# A small network with layers as structs, trained by in-place updates.
using LinearAlgebra, Statistics
σ(x) = 1 / (1 + exp(-x))
struct Dense{M<:AbstractMatrix,V<:AbstractVector}
    W::M
    b::V
end
Dense((i, o)::Pair) = Dense(reshape(sin.(1:i*o) .* 2, o, i), zeros(o))
(d::Dense)(x) = σ.(d.W * x .+ d.b)
X = Float64[0 0 1 1; 0 1 0 1]
Y = xor.(X[1:1, :] .> 0, X[2:2, :] .> 0)
layers = Dense.([2 => 3, 3 => 1])
for epoch in 1:400
    acts = accumulate((x, l) -> l(x), layers; init=X)
    δ = acts[end] - Y
    for (l, input) in Iterators.reverse(collect(zip(layers, [[X]; acts[1:end-1]])))
        back = (transpose(l.W) * δ) .* input .* (1 .- input)
        l.W .-= δ * input'
        l.b .-= vec(sum(δ; dims=2))
        δ = back
    end
end
model = ∘(reverse(layers)...)
println(round.(model(X), digits=2), " ", mean((model(X) .> 0.5) .== Y), " ", sum(l -> length(l.W) + length(l.b), layers))
conv(A, K) = [dot(view(A, i:i+size(K, 1)-1, j:j+size(K, 2)-1), K) for i in 1:size(A, 1)-size(K, 1)+1, j in 1:size(A, 2)-size(K, 2)+1]
A = Float32.(reshape(1:16, 4, 4))
println(conv(A, [1 0; 0 -1]), clamp.(A[:, 1] .- 2, 0, 1), map(argmax, eachcol(A)), max.(0, -1:1))
jacobian(f, x; h=1e-6) = reduce(hcat, (f(x + h * e) - f(x - h * e)) / 2h for e in eachcol(I(length(x))))
println(round.(jacobian(v -> [v[1]^2 * v[2], 5v[1] + sin(v[2])], [1.0, 2.0]), digits=4))
