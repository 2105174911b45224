# Sources of random bits. Every generator works through `next_bits`.

"The supertype of random number generators. Each has a method `rand(rng, ::SamplerType{UInt64})`."
abstract type AbstractRNG end

next_bits(rng::AbstractRNG) = rand(rng, UInt64)

"""
    Random.rng_native_52(rng)

A generator that has a method, which gives `UInt64`, makes the same floats and the same choices from its bits as it
does in Julia. Any other makes them as the built-in generators do.
"""
rng_native_52(::AbstractRNG) = nothing

has_julia_streams(rng::AbstractRNG) = rng_native_52(rng) !== nothing

const Seed = Union{Nothing,Integer,AbstractString,AbstractVector{<:Union{UInt32,UInt64}}}

"`Xoshiro([seed])` is a generator with a state of its own. Its algorithm is xoshiro256++."
mutable struct Xoshiro <: AbstractRNG
    s0::UInt64
    s1::UInt64
    s2::UInt64
    s3::UInt64
    # A seed gives the same numbers in every release. Without one, a quicker method may make others from the same bits.
    is_seeded::Bool
end

Xoshiro(s0, s1, s2, s3) = Xoshiro(s0, s1, s2, s3, true)
Xoshiro(seed::Seed = nothing) = reseed!(Xoshiro(0, 0, 0, 0), seed)

show(io::IO, rng::Xoshiro) = print(io, "Xoshiro", generator_state(rng))

function reseed!(rng::Xoshiro, seed)
    rng.is_seeded = seed !== nothing
    bits = seed === nothing ? random_entropy() : hash(seed)
    rng.s0, rng.s1, rng.s2, rng.s3 = hash(hash(0, bits)), hash(hash(1, bits)), hash(hash(2, bits)), hash(hash(3, bits))
    return rng
end

function next_bits(rng::Xoshiro)
    a, b, c, d = rng.s0, rng.s1, rng.s2, rng.s3
    rng.s0, rng.s1, rng.s2, rng.s3 = a ⊻ b ⊻ d, a ⊻ b ⊻ c, a ⊻ c ⊻ (b << 17), bitrotate(b ⊻ d, 45)
    return bitrotate(a + d, 23) + a
end

"The generator that each engine has, and that is used when a call names none."
struct TaskLocalRNG <: AbstractRNG end

const DEFAULT_GENERATOR = Xoshiro()

# The default generator as its last seed left it. Each test set starts from there.
const SEEDED_GENERATOR = copy(DEFAULT_GENERATOR)

next_bits(::TaskLocalRNG) = next_bits(DEFAULT_GENERATOR)

const AnyXoshiro = Union{Xoshiro,TaskLocalRNG}

state_holder(rng::AnyXoshiro) = rng isa Xoshiro ? rng : DEFAULT_GENERATOR

function generator_state(rng::AnyXoshiro)
    (; s0, s1, s2, s3) = state_holder(rng)
    return (s0, s1, s2, s3)
end

is_seeded(::AbstractRNG) = true
is_seeded(rng::AnyXoshiro) = state_holder(rng).is_seeded

==(a::AnyXoshiro, b::AnyXoshiro) = generator_state(a) == generator_state(b) && is_seeded(a) == is_seeded(b)
hash(rng::AnyXoshiro, h::UInt) = hash(generator_state(rng), h)
copy(rng::AnyXoshiro) = Xoshiro(generator_state(rng)..., is_seeded(rng))

function copy!(rng::AnyXoshiro, source::AnyXoshiro)
    holder = state_holder(rng)
    holder.s0, holder.s1, holder.s2, holder.s3 = generator_state(source)
    holder.is_seeded = is_seeded(source)
    return rng
end
