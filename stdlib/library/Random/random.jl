# Generators with seeds, and random orders and strings. A seed gives other numbers than it does in Julia.

import Base: next_bits, copy, ==

export AbstractRNG, TaskLocalRNG, Xoshiro, MersenneTwister, RandomDevice, rand!, randn!, randexp, randexp!, bitrand
export shuffle, shuffle!, randperm, randperm!, randcycle, randcycle!, randsubseq, randsubseq!, randstring

"`MersenneTwister([seed])` is a generator with a state of its own. Here its algorithm is that of `Xoshiro`."
struct MersenneTwister <: AbstractRNG
    generator::Xoshiro
end

MersenneTwister(seed::Union{Nothing,Integer,AbstractString} = nothing) = MersenneTwister(Xoshiro(seed))
next_bits(rng::MersenneTwister) = next_bits(rng.generator)
copy(rng::MersenneTwister) = MersenneTwister(copy(rng.generator))
Base.copy!(rng::MersenneTwister, source::MersenneTwister) = (copy!(rng.generator, source.generator); rng)
==(a::MersenneTwister, b::MersenneTwister) = a.generator == b.generator

state(rng::Xoshiro) = (rng.s0, rng.s1, rng.s2, rng.s3)
copy(::TaskLocalRNG) = copy(DEFAULT_GENERATOR)
Base.copy!(rng::TaskLocalRNG, source::Xoshiro) = (copy!(DEFAULT_GENERATOR, source); rng)
Base.copy!(rng::Xoshiro, ::TaskLocalRNG) = copy!(rng, DEFAULT_GENERATOR)
==(a::Xoshiro, b::Xoshiro) = state(a) == state(b)

"`RandomDevice()` is a generator that no seed affects. It is not fit for secrets."
struct RandomDevice <: AbstractRNG end

next_bits(::RandomDevice) = random_entropy()

"`Random.default_rng()` is the generator that is used when a call names none."
default_rng() = TaskLocalRNG()

"`Random.seed!([rng,] [seed])` restarts a generator, so that the same seed gives the same numbers again."
seed!(seed = nothing) = seed!(default_rng(), seed)
seed!(rng::AbstractRNG) = seed!(rng, nothing)
seed!(rng::TaskLocalRNG, seed) = (copy!(SEEDED_GENERATOR, reseed!(DEFAULT_GENERATOR, seed)); rng)
seed!(rng::MersenneTwister, seed) = (reseed!(rng.generator, seed); rng)
seed!(rng::Xoshiro, seed) = reseed!(rng, seed)

"The generator that `Random.default_rng()` gives."
const GLOBAL_RNG = TaskLocalRNG()

"`rand!([rng,] array, [source])` fills an array with random values."
rand!(array::AbstractArray, source...) = rand!(default_rng(), array, source...)
rand!(rng::AbstractRNG, array::AbstractArray, source = eltype(array)) = copyto!(array, rand(rng, source, length(array)))

"`randn!([rng,] array)` fills an array from the standard normal distribution."
randn!(array::AbstractArray) = randn!(default_rng(), array)
randn!(rng::AbstractRNG, array::AbstractArray) = copyto!(array, randn(rng, length(array)))

"`randexp([rng,] [dims...])` is a float from the exponential distribution with mean 1, or an array of them."
randexp(args...) = randexp(default_rng(), args...)
randexp(rng::AbstractRNG, dims::Union{Integer,Dims}...) = randexp(rng, Float64, dims...)
randexp(rng::AbstractRNG, ::Type{F}, dims...) where {F<:IEEEFloat} = map(x -> -log1p(-x), rand(rng, F, dims...))
randexp(rng::AbstractRNG, args...) = throw(MethodError(randexp, (rng, args...)))

"`randexp!([rng,] array)` fills an array from the exponential distribution."
randexp!(array::AbstractArray) = randexp!(default_rng(), array)
randexp!(rng::AbstractRNG, array::AbstractArray) = copyto!(array, randexp(rng, length(array)))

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
randstring(args...) = randstring(default_rng(), args...)
randstring(rng::AbstractRNG, count::Integer = 8) = randstring(rng, ALPHANUMERIC, count)
randstring(rng::AbstractRNG, characters, count::Integer = 8) = String(rand(rng, collect(characters), count))
