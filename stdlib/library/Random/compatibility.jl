# Names that Julia's `Random` keeps private, and that packages with generators of their own rely on.

"`Random.uniform(T)` is a source of any integers of the type `T`."
uniform(::Type{T}) where {T} = SamplerType{T}()

"`Random.Masked(mask, sampler)` draws from a sampler, and keeps the bits that the mask has."
struct Masked{T<:Integer,S} <: Sampler{T}
    mask::T
    s::S
end

Base.rand(rng::AbstractRNG, sampler::Masked) = rand(rng, sampler.s) & sampler.mask

"`Random.LessThan(sup, sampler)` draws from a sampler until it gets a value that is at most `sup`."
struct LessThan{T<:Integer,S} <: Sampler{T}
    sup::T
    s::S
end

function Base.rand(rng::AbstractRNG, sampler::LessThan)
    while true
        x = rand(rng, sampler.s)
        x <= sampler.sup && return x
    end
end

"`Random.ltm52(n, mask)` is a source of integers from 0 to below `n`, which is at most 2^52."
ltm52(n::Int, mask::Int = nextpow(2, n) - 1) = LessThan(n - 1, Masked(mask, uniform(Int)))

# The tables of the ziggurats.
const ki = EXACT_NORMAL_ZIGGURAT.limits
const wi = EXACT_NORMAL_ZIGGURAT.steps
const fi = EXACT_NORMAL_ZIGGURAT.heights
const ziggurat_nor_r = EXACT_NORMAL_ZIGGURAT.radius
const ziggurat_nor_inv_r = inv(ziggurat_nor_r)
const ke = EXPONENTIAL_ZIGGURAT.limits
const we = EXPONENTIAL_ZIGGURAT.steps
const fe = EXPONENTIAL_ZIGGURAT.heights
const ziggurat_exp_r = EXPONENTIAL_ZIGGURAT.radius
