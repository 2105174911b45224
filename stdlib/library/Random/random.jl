# Generators with seeds, and random orders and strings. A seed gives other numbers than it does in Julia.

import Base: next_bits, draw_sample, copy, copy!, hash, show, ==

export AbstractRNG, TaskLocalRNG, Xoshiro, MersenneTwister, RandomDevice, rand!, randn!, randexp, randexp!, bitrand
export shuffle, shuffle!, randperm, randperm!, randcycle, randcycle!, randsubseq, randsubseq!, randstring

"`MersenneTwister([seed])` is a generator with a state of its own. Here its algorithm is that of `Xoshiro`."
mutable struct MersenneTwister <: AbstractRNG
    seed::Seed
    const generator::Xoshiro
end

MersenneTwister(seed::Seed = nothing) = seed!(MersenneTwister(seed, Xoshiro(0)), seed)
MersenneTwister(seed::Seed, state::NTuple{4,UInt64}) = MersenneTwister(seed, Xoshiro(state...))
next_bits(rng::MersenneTwister) = next_bits(rng.generator)
copy(rng::MersenneTwister) = MersenneTwister(rng.seed, copy(rng.generator))
==(a::MersenneTwister, b::MersenneTwister) = a.generator == b.generator
hash(rng::MersenneTwister, h::UInt) = hash(rng.generator, h)

function copy!(rng::MersenneTwister, source::MersenneTwister)
    rng.seed = source.seed
    copy!(rng.generator, source.generator)
    return rng
end

function show(io::IO, rng::MersenneTwister)
    print(io, "MersenneTwister(", repr(rng.seed))
    rng.generator == Xoshiro(rng.seed) || print(io, ", ", generator_state(rng.generator))
    print(io, ')')
end

"`RandomDevice()` is a generator that no seed affects. It is not fit for secrets."
struct RandomDevice <: AbstractRNG end

next_bits(::RandomDevice) = random_entropy()
draw_sample(rng::Union{MersenneTwister,RandomDevice}, ::SamplerType{UInt64}) = next_bits(rng)

"`Random.default_rng()` is the generator that is used when a call names none."
default_rng() = TaskLocalRNG()

"`Random.seed!([rng,] [seed])` restarts a generator, so that the same seed gives the same numbers again."
seed!(seed = nothing) = seed!(default_rng(), seed)
seed!(rng::AbstractRNG) = seed!(rng, nothing)
seed!(rng::TaskLocalRNG, seed) = (copy!(SEEDED_GENERATOR, reseed!(DEFAULT_GENERATOR, seed)); rng)
seed!(rng::Xoshiro, seed) = reseed!(rng, seed)
seed!(rng::RandomDevice, ::Nothing) = rng
function seed!(rng::MersenneTwister, seed)
    rng.seed = seed isa AbstractVector ? copy(seed) : something(seed, random_entropy())
    reseed!(rng.generator, rng.seed)
    return rng
end

"The generator that `Random.default_rng()` gives."
const GLOBAL_RNG = TaskLocalRNG()

"`shuffle!([rng,] array)` puts the elements in a random order."
shuffle!(array::AbstractArray) = shuffle!(default_rng(), array)
function shuffle!(rng::AbstractRNG, array::AbstractArray)
    for i in firstindex(array)+1:lastindex(array)
        j = rand(rng, firstindex(array):i)
        array[i], array[j] = array[j], array[i]
    end
    return array
end

"`shuffle([rng,] array)` is a copy with the elements in a random order."
shuffle(array::AbstractArray) = shuffle(default_rng(), array)
shuffle(rng::AbstractRNG, array::AbstractArray) = shuffle!(rng, collect(array))

"`randperm([rng,] n)` is the numbers from 1 to `n` in a random order."
randperm(n::Integer) = randperm(default_rng(), n)
randperm(rng::AbstractRNG, n::Integer) = randperm!(rng, Vector{typeof(n)}(undef, n))

"`randperm!([rng,] array)` fills an array with the numbers from 1 to its length, in a random order."
randperm!(array::AbstractArray) = randperm!(default_rng(), array)
randperm!(rng::AbstractRNG, array::AbstractArray) = shuffle!(rng, copyto!(array, 1:length(array)))

"`randcycle([rng,] n)` is a random permutation that is one cycle of length `n`."
randcycle(n::Integer) = randcycle(default_rng(), n)
function randcycle(rng::AbstractRNG, n::Integer)
    order = randperm(rng, n)
    return setindex!(similar(order), circshift(order, -1), order)
end

"`randcycle!([rng,] array)` fills an array with a permutation that is one cycle."
randcycle!(array::AbstractArray) = randcycle!(default_rng(), array)
randcycle!(rng::AbstractRNG, array::AbstractArray) = copyto!(array, randcycle(rng, length(array)))

"`randsubseq([rng,] array, p)` is a vector that has each element with the probability `p`, in order."
randsubseq(array::AbstractArray, p::Real) = randsubseq(default_rng(), array, p)
function randsubseq(rng::AbstractRNG, array::AbstractArray, p::Real)
    0 <= p <= 1 || throw(ArgumentError("probability $p not in [0,1]"))
    return eltype(array)[x for x in array if rand(rng) < p]
end

"`randsubseq!([rng,] vector, array, p)` replaces the elements of a vector with `randsubseq(array, p)`."
randsubseq!(vector::AbstractVector, array::AbstractArray, p::Real) = randsubseq!(default_rng(), vector, array, p)
function randsubseq!(rng::AbstractRNG, vector::AbstractVector, array::AbstractArray, p::Real)
    return copy!(vector, randsubseq(rng, array, p))
end

"`bitrand([rng,] dims...)` is a random `BitArray`."
bitrand(dims::Union{Integer,Tuple}...) = bitrand(default_rng(), dims...)
bitrand(rng::AbstractRNG, dims::Union{Integer,Tuple}...) = BitArray(rand(rng, Bool, dims...))

const ALPHANUMERIC = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

"`randstring([rng,] [characters,] length = 8)` is a string of random characters, by default letters and digits."
randstring(count::Integer = 8) = randstring(default_rng(), count)
randstring(characters, count::Integer = 8) = randstring(default_rng(), characters, count)
randstring(rng::AbstractRNG, count::Integer = 8) = randstring(rng, ALPHANUMERIC, count)
randstring(rng::AbstractRNG, characters, count::Integer = 8) = String(rand(rng, collect(characters), count))
