# Trains a small neural network on exclusive or. Its parameters are in structs, and so is their gradient.

using Derivatives

struct Dense{F}
    weights::Matrix{Float64}
    bias::Vector{Float64}
    activation::F
end

Dense(inputs::Int, outputs::Int, activation) =
    Dense([sin(3.0i + 7j + outputs) for i in 1:outputs, j in 1:inputs], zeros(outputs), activation)

(layer::Dense)(x::Matrix{Float64}) = layer.activation.(layer.weights * x .+ layer.bias)

struct Network{H<:Dense,O<:Dense}
    hidden::H
    output::O
end

(network::Network)(x::Matrix{Float64}) = network.output(network.hidden(x))

const INPUTS = [0.0 0 1 1; 0 1 0 1]
const TARGETS = [0.0 1 1 0]

loss(network::Network) = sum(abs2, network(INPUTS) .- TARGETS)

function descend!(layer::Dense, slopes::NamedTuple, rate::Float64)
    layer.weights .-= rate .* slopes.weights
    layer.bias .-= rate .* slopes.bias
end

network = Network(Dense(2, 4, tanh), Dense(4, 1, identity))
for _ in 1:500
    slopes = gradient(loss, network)[1]
    descend!(network.hidden, slopes.hidden, 0.05)
    descend!(network.output, slopes.output, 0.05)
end
println(round.(Int, network(INPUTS)), " ", loss(network) < 1e-3)

#= prints
[0 1 1 0] true
=#
