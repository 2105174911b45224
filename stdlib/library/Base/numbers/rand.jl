# Random values. Every generator works through `next_bits`.

export rand, randn

"The supertype of random number generators. Each has a method `rand(rng, ::SamplerType{UInt64})`."
abstract type AbstractRNG end

"""
    Random.Sampler(rng, source[, repetition])

A source of values of type `T`, prepared for `rand`. A program makes its own types random with a method of `rand` for
`SamplerType{T}` or `SamplerTrivial{T}`, or with one of `Sampler` that gives a `SamplerSimple`.
"""
abstract type Sampler{T} end

"What `rand` is given for the type `T`."
struct SamplerType{T} <: Sampler{T} end

"What `rand` is given for any other source, which `sampler[]` gives back."
struct SamplerTrivial{S,T} <: Sampler{T}
    self::S
end

"`SamplerSimple(source, data)` is like `SamplerTrivial`, and also holds `data` that was worked out ahead."
struct SamplerSimple{S,D,T} <: Sampler{T}
    self::S
    data::D
end

"Says whether a sampler will serve once or many times."
const Repetition = Union{Val{1},Val{Inf}}

SamplerTrivial(source) = SamplerTrivial{typeof(source),drawn_type(source)}(source)
SamplerSimple(source, data) = SamplerSimple{typeof(source),typeof(data),drawn_type(source)}(source, data)
Sampler(rng::AbstractRNG, source, repetition::Repetition = Val(Inf)) = Sampler(typeof(rng), source, repetition)
Sampler(RNG::Type{<:AbstractRNG}, source) = Sampler(RNG, source, Val(Inf))
Sampler(::Type{<:AbstractRNG}, source, ::Repetition) = source isa Type ? SamplerType{source}() : SamplerTrivial(source)
getindex(sampler::Union{SamplerTrivial,SamplerSimple}) = sampler.self
getindex(::SamplerType{T}) where {T} = T
eltype(::Type{<:Sampler{T}}) where {T} = T

next_bits(rng::AbstractRNG) = rand(rng, SamplerType{UInt64}())

"The generator that each engine has, and that is used when a call names none."
struct TaskLocalRNG <: AbstractRNG end

"`Xoshiro([seed])` is a generator with a state of its own. Its algorithm is xoshiro256++."
mutable struct Xoshiro <: AbstractRNG
    s0::UInt64
    s1::UInt64
    s2::UInt64
    s3::UInt64
end

Xoshiro(seed::Union{Nothing,Integer,AbstractString} = nothing) = reseed!(Xoshiro(0, 0, 0, 0), seed)

function reseed!(rng::Xoshiro, seed)
    bits = seed === nothing ? random_entropy() : hash(seed)
    rng.s0, rng.s1, rng.s2, rng.s3 = hash(hash(0, bits)), hash(hash(1, bits)), hash(hash(2, bits)), hash(hash(3, bits))
    return rng
end

function next_bits(rng::Xoshiro)
    a, b, c, d = rng.s0, rng.s1, rng.s2, rng.s3
    rng.s0, rng.s1, rng.s2, rng.s3 = a ⊻ b ⊻ d, a ⊻ b ⊻ c, a ⊻ c ⊻ (b << 17), bitrotate(b ⊻ d, 45)
    return bitrotate(a + d, 23) + a
end

const DEFAULT_GENERATOR = Xoshiro()

next_bits(::TaskLocalRNG) = next_bits(DEFAULT_GENERATOR)

# The default generator as its last seed left it. Each test set starts from there.
const SEEDED_GENERATOR = copy(DEFAULT_GENERATOR)

copy(rng::Xoshiro) = Xoshiro(rng.s0, rng.s1, rng.s2, rng.s3)

function copy!(rng::Xoshiro, source::Xoshiro)
    rng.s0, rng.s1, rng.s2, rng.s3 = source.s0, source.s1, source.s2, source.s3
    return rng
end

@primitive begin
    """
        rand([rng,] [source,] [dims...])

    A random value, or an array of them. The source is a type of number, a range or any other collection. Without one,
    the value is a `Float64` from 0 to below 1.
    """
    rand() = draw(TaskLocalRNG(), Float64)
    rand(source::Union{Type{<:BitReal},UnitRange{Int}}) = draw(TaskLocalRNG(), source)

    "`randn([rng,] [F,] [dims...])` is a float from the standard normal distribution, or an array of them."
    randn() = draw(TaskLocalRNG(), Normal{Float64}())
end

const RandomSource = Union{Type,AbstractArray,AbstractString,AbstractSet,AbstractDict,Tuple}

rand(first, others...) = rand(TaskLocalRNG(), first, others...)
rand(rng::AbstractRNG) = rand(rng, Float64)
rand(rng::AbstractRNG, n::Integer, dims::Integer...) = rand(rng, Float64, n, dims...)
rand(rng::AbstractRNG, source::RandomSource, dims...) = draw_many(rng, source, dims...)
rand(rng::AbstractRNG, source, dims...) = rand(rng, Sampler(rng, source, isempty(dims) ? Val(1) : Val(Inf)), dims...)
rand(rng::AbstractRNG, sampler::Sampler, dims...) =
    isempty(dims) ? draw_built_in(rng, sampler) : draw_many(rng, sampler, dims...)

# No method of the program has taken the sampler.
function draw_built_in(rng::AbstractRNG, sampler::Sampler)
    is_built_in = sampler isa Union{SamplerType{<:Union{BitReal,Char}},SamplerTrivial{<:RandomSource}}
    lacks_bits = sampler isa SamplerType{UInt64} && !(rng isa Union{Xoshiro,TaskLocalRNG})
    return is_built_in && !lacks_bits ? draw(rng, sampler[]) : throw(MethodError(rand, (rng, sampler)))
end

randn(first, others...) = randn(TaskLocalRNG(), first, others...)
randn(rng::AbstractRNG, dims::Union{Integer,Tuple}...) = randn(rng, Float64, dims...)
randn(rng::AbstractRNG, ::Type{F}, dims...) where {F<:Union{Float16,IEEEFloat,Complex}} = draw_many(rng, Normal{F}(), dims...)
randn(rng::AbstractRNG, args...) = throw(MethodError(randn, (rng, args...)))

struct Normal{F} end

drawn_type(source) = eltype(source)
drawn_type(T::Type) = T
drawn_type(::Normal{F}) where {F} = F

draw_many(rng::AbstractRNG, source) = draw(rng, source)
draw_many(rng::AbstractRNG, source, dims::Tuple) = draw_many(rng, source, dims...)
function draw_many(rng::AbstractRNG, source, dims::Integer...)
    values = Array{drawn_type(source)}(undef, dims...)
    for i in eachindex(values)
        values[i] = source isa Union{Type,Sampler} ? rand(rng, source) : draw(rng, source)
    end
    return values
end

draw(rng::AbstractRNG, T::Type) = rand(rng, Sampler(rng, T, Val(1)))
draw(rng::AbstractRNG, ::Type{Bool}) = signbit(next_bits(rng) % Int64)
function draw(rng::AbstractRNG, ::Type{T}) where {T<:BitInteger}
    return type_size(T) > 8 ? (next_bits(rng) % T) << 64 | next_bits(rng) % T : next_bits(rng) % T
end
draw(rng::AbstractRNG, ::Type{Float64}) = (next_bits(rng) >> 11) % Int64 * 0x1p-53
draw(rng::AbstractRNG, ::Type{Float32}) = Float32((next_bits(rng) >> 40) % Int64 * 0x1p-24)

draw(rng::AbstractRNG, ::Type{Complex{T}}) where {T} = Complex(draw(rng, T), draw(rng, T))

function draw(rng::AbstractRNG, ::Normal{Complex{F}}) where {F}
    return Complex(draw(rng, Normal{F}()), draw(rng, Normal{F}())) / sqrt(F(2))
end

# The surrogates are no characters.
function draw(rng::AbstractRNG, ::Type{Char})
    code = draw(rng, 0:0x10f7ff)
    return Char(code < 0xd800 ? code : code + 0x800)
end

# Marsaglia's polar method.
function draw(rng::AbstractRNG, ::Normal{F}) where {F}
    while true
        x, y = 2 * draw(rng, Float64) - 1, 2 * draw(rng, Float64) - 1
        square = x * x + y * y
        0 < square < 1 && return F(x * sqrt(-2 * log(square) / square))
    end
end

function draw(rng::AbstractRNG, range::AbstractUnitRange{<:Union{Int64,UInt64}})
    isempty(range) && throw(ArgumentError("collection must be non-empty"))
    return first(range) + draw_below(rng, (last(range) - first(range)) % UInt64 + 1) % eltype(range)
end

function draw(rng::AbstractRNG, range::AbstractUnitRange{T}) where {T<:Union{Int128,UInt128,BigInt}}
    isempty(range) && throw(ArgumentError("collection must be non-empty"))
    span = BigInt(last(range)) - first(range)
    while true
        offset = foldl((high, _) -> high << 64 | next_bits(rng), 1:word_count(span); init = zero(span))
        offset >>= 64 * word_count(span) - top_set_bit(span)
        offset <= span && return T(first(range) + offset)
    end
end

function draw(rng::AbstractRNG, collection)
    items = collection isa Union{AbstractArray,Tuple} ? collection : collect(collection)
    return items[draw(rng, firstindex(items):lastindex(items))]
end

# Lemire's method, which rejects the few products that would bias the result. A limit of 0 stands for 2^64.
function draw_below(rng::AbstractRNG, limit::UInt64)
    while true
        bits = next_bits(rng)
        iszero(limit) && return bits
        low = bits * limit
        (low >= limit || low >= rem(-limit, limit)) && return mulhi_int(bits, limit)
    end
end
