# The normal and the exponential distribution. Arrays call `randn(rng, T)` or `randexp(rng, T)` for each element.

export randn

const SizeArgument = Union{Integer,Tuple{Vararg{Integer}}}

"""
`randn([rng,] [T,] [dims...])` is a number from the standard normal distribution, or an array of them.

Example:

    length(randn(5))  # => 5
"""
@primitive randn() = draw_normal(TaskLocalRNG())
randn(first::Union{Type,SizeArgument}, dims::SizeArgument...) = randn(TaskLocalRNG(), first, dims...)
randn(rng::AbstractRNG) = draw_normal(rng)
randn(rng::AbstractRNG, size::SizeArgument, dims::Integer...) = randn(rng, Float64, size, dims...)
randn(rng::AbstractRNG, T::Type, size::SizeArgument, dims::Integer...) = randn!(rng, Array{T}(undef, size, dims...))
randn(rng::AbstractRNG, ::Type{F}) where {F<:Union{Float16,IEEEFloat}} = F(randn(rng))
function randn(rng::AbstractRNG, ::Type{Complex{F}}) where {F<:AbstractFloat}
    return Complex(randn(rng, F), randn(rng, F)) / sqrt(F(2))
end

"`randn!([rng,] array)` fills an array from the standard normal distribution."
randn!(array::AbstractArray) = randn!(TaskLocalRNG(), array)
randn!(rng::AbstractRNG, array::AbstractArray) = fill_with!(() -> randn(rng, drawn_type(array)), array)

drawn_type(array::AbstractArray) = isconcretetype(eltype(array)) ? eltype(array) : Float64

draw_normal(rng::AbstractRNG) = is_seeded(rng) && !has_julia_streams(rng) ? polar_normal(rng) : ziggurat_normal(rng)

# Marsaglia's polar method.
function polar_normal(rng::AbstractRNG)
    while true
        x, y = 2 * draw(rng, Float64) - 1, 2 * draw(rng, Float64) - 1
        square = x * x + y * y
        0 < square < 1 && return x * sqrt(-2 * log(square) / square)
    end
end

"`randexp([rng,] [F,] [dims...])` is a float from the exponential distribution with mean 1, or an array of them."
randexp(args::Union{Type,SizeArgument}...) = randexp(TaskLocalRNG(), args...)
randexp(rng::AbstractRNG) = randexp(rng, Float64)
randexp(rng::AbstractRNG, size::SizeArgument, dims::Integer...) = randexp(rng, Float64, size, dims...)
randexp(rng::AbstractRNG, T::Type, size::SizeArgument, dims::Integer...) = randexp!(rng, Array{T}(undef, size, dims...))
function randexp(rng::AbstractRNG, ::Type{F}) where {F<:Union{Float16,IEEEFloat}}
    return has_julia_streams(rng) ? F(ziggurat_exponential(rng)) : -log1p(-rand(rng, F))
end

"`randexp!([rng,] array)` fills an array from the exponential distribution."
randexp!(array::AbstractArray) = randexp!(TaskLocalRNG(), array)
randexp!(rng::AbstractRNG, array::AbstractArray) = fill_with!(() -> randexp(rng, drawn_type(array)), array)
