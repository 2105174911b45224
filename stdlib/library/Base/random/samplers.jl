# `rand`, and the samplers through which programs extend it.
#
# Each call ends in `rand(rng, sampler)`. The library has only the most general method of that, which goes on to `draw`,
# so no method of a program is ambiguous with it.

export rand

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

"`Random.gentype(source)` is the type of the values that `rand` draws from a source. By default it is the `eltype`."
gentype(source) = gentype(typeof(source))
gentype(::Type{S}) where {S} = eltype(S)

SamplerTrivial(source) = SamplerTrivial{typeof(source),gentype(source)}(source)
SamplerSimple(source, data) = SamplerSimple{typeof(source),typeof(data),gentype(source)}(source, data)
getindex(sampler::Union{SamplerTrivial,SamplerSimple}) = sampler.self
getindex(::SamplerType{T}) where {T} = T
eltype(::Type{<:Sampler{T}}) where {T} = T

Sampler(rng::AbstractRNG, source, repetition::Repetition = Val(Inf)) = Sampler(typeof(rng), source, repetition)
Sampler(RNG::Type{<:AbstractRNG}, source) = Sampler(RNG, source, Val(Inf))
function Sampler(::Type{<:AbstractRNG}, source, repetition::Repetition)
    return repetition isa Val{1} && source isa Countable ? SamplerTrivial(source) : default_sampler(source)
end

default_sampler(source) = SamplerTrivial(source)
default_sampler(::Type{T}) where {T} = SamplerType{T}()
default_sampler(sampler::Sampler) = sampler
default_sampler(collection::Union{AbstractString,AbstractSet,AbstractDict}) = SamplerTrivial(collect(collection))

# For one draw from these, counting up to the item is quicker than collecting all.
const Countable = Union{Utf8,Set,BitSet,Dict,KeySet{<:Any,<:Dict}}

draw(rng::AbstractRNG, items::Countable) = nth_item(items, rand(rng, 1:length(items)))

nth_item(s::Utf8, n::Int) = s[nextind(s, 0, n)]
nth_item(s::BitSet, n::Int) = first(Iterators.drop(s, n - 1))
nth_item(d::Dict, n::Int) = first(iterate(d, nth_entry(d, n)))
nth_item(s::Union{Set,KeySet}, n::Int) = s.dict.keys[nth_entry(s.dict, n)]

@primitive begin
    """
        rand([rng,] [source,] [dims...])

    A random value, or an array of them. The source is a type of number, a range or any other collection. Without one,
    the value is a `Float64` from 0 to below 1.

    Example:

        rand(1:6) in 1:6  # => true
        size(rand(2, 3))  # => (2, 3)
    """
    rand() = draw(TaskLocalRNG(), Float64)
    rand(source::Union{Type{<:BitReal},UnitRange{Int}}) = draw(TaskLocalRNG(), source)
end

function rand(first, others...)
    first isa AbstractRNG && throw(MethodError(rand, (first, others...)))
    return rand(TaskLocalRNG(), first, others...)
end
rand(rng::AbstractRNG) = rand(rng, Float64)
rand(rng::AbstractRNG, n::Integer, dims::Integer...) = rand(rng, Float64, (n, dims...))
rand(rng::AbstractRNG, source) = rand(rng, Sampler(rng, source, Val(1)))
function rand(rng::AbstractRNG, source, dims::Union{Integer,Tuple{Vararg{Integer}}}...)
    return rand!(rng, Array{source isa Type ? source : gentype(source)}(undef, dims...), source)
end

function rand(rng::AbstractRNG, sampler::Sampler)
    is_known = sampler isa Union{SamplerType,SamplerTrivial}
    return is_known ? draw_sample(rng, sampler) : throw(MethodError(rand, (rng, sampler)))
end

draw_sample(rng::AbstractRNG, sampler::Sampler) = draw(rng, sampler[])

# All else is made from these bits, so a program's generator must have its own method of `rand` for them.
draw_sample(rng::AbstractRNG, sampler::SamplerType{UInt64}) = throw(MethodError(rand, (rng, sampler)))
draw_sample(rng::AnyXoshiro, ::SamplerType{UInt64}) = next_bits(rng)

"`rand!([rng,] array, [source])` fills an array with random values."
rand!(array::AbstractArray, source...) = rand!(TaskLocalRNG(), array, source...)
rand!(rng::AbstractRNG, array::AbstractArray, source = eltype(array)) = rand!(rng, array, Sampler(rng, source))
rand!(rng::AbstractRNG, array::AbstractArray, sampler::Sampler) = fill_with!(() -> rand(rng, sampler), array)

# The state of a generator that doesn't escape stays in registers.
function rand!(rng::AnyXoshiro, array::Array{T}, ::SamplerType{T}) where {T<:BitReal}
    own = copy(rng)
    for i in eachindex(array)
        array[i] = draw(own, T)
    end
    copy!(rng, own)
    return array
end

function fill_with!(next, array::AbstractArray)
    for i in eachindex(array)
        array[i] = next()
    end
    return array
end
