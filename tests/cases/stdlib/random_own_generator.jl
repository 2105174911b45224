# A generator that names its native bits gives Julia's floats, choices and normal numbers.
# tiers: auto
using Random
using Random: Sampler, SamplerType

mutable struct SplitMix <: AbstractRNG
    state::UInt64
end
function Random.rand(rng::SplitMix, ::SamplerType{UInt64})
    z = rng.state += 0x9e3779b97f4a7c15
    z = (z ⊻ z >> 30) * 0xbf58476d1ce4e5b9
    z = (z ⊻ z >> 27) * 0x94d049bb133111eb
    return z ⊻ z >> 31
end
Random.rand(rng::SplitMix, ::SamplerType{T}) where {T<:Union{Bool,UInt16,UInt32}} = rand(rng, UInt64) % T
Random.rng_native_52(::SplitMix) = UInt64

rng = SplitMix(1)
println(rand(rng), " ", rand(rng, Float32), " ", rand(rng, Float16), " ", rand(rng, 2))
println(rand(rng, 1:1000, 3), rand(rng, Int8(1):Int8(99), 3), rand(rng, ["a", "b", "c"], 3), rand(rng, Bool, 3))
println(randn(rng, 3), " ", randn(rng, Float32))
println(rand(rng, Tuple{Bool,UInt16}), " ", rand(rng, Pair{Bool,UInt16}))

# Its own sampler of ranges serves arrays too.
struct Lowest <: AbstractRNG end
struct First <: Sampler{Int}
    value::Int
end
Random.Sampler(::Type{Lowest}, range::AbstractUnitRange{Int}, ::Random.Repetition) = First(first(range))
Random.rand(::Lowest, sampler::First) = sampler.value
println(rand(Lowest(), 4:9), rand(Lowest(), [7, 8], 2))
println(try rand(Lowest()) catch problem; typeof(problem) end)

struct Coin end
Base.eltype(::Type{Coin}) = Symbol
Random.rand(::AbstractRNG, ::Random.SamplerTrivial{Coin}) = :heads
println(Random.gentype(Coin()), " ", rand(Coin(), 2), " ", rand!(Vector{Symbol}(undef, 1), Coin()))
println(MersenneTwister(12), " ", copy(Random.default_rng()) == Random.default_rng(), " ", rand(BigFloat) < 1)
