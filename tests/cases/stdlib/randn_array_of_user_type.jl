# `randn(T, n)` uses a user's `randn(rng, T)`.
# tiers: auto
using Random
struct Wobble <: Number
    value::Float64
end
Base.randn(::AbstractRNG, ::Type{Wobble}) = Wobble(0.5)
println([w.value for w in randn(Wobble, 3)])
