# The identity matrix `I` and its multiples, which take their size from what they meet.

export UniformScaling, I

"A multiple `λ` of the identity matrix of whatever size is needed."
struct UniformScaling{T<:Number} <: ElasticBlock
    λ::T
end

"The identity matrix of whatever size is needed. `I(n)` has size `n`."
const I = UniformScaling(true)

(u::UniformScaling)(n::Integer) = Diagonal(fill(u.λ, n))

function Base.Array{T,2}(u::UniformScaling, dims::Extent...) where {T}
    a = zeros(T, dims...)
    a[diagind(a)] .= u.λ
    return a
end
Base.Matrix(u::UniformScaling{T}, dims::Extent...) where {T} = Matrix{T}(u, dims...)
Base.Array(u::UniformScaling{T}, dims::Extent...) where {T} = Matrix{T}(u, dims...)
Base.Array{T}(u::UniformScaling, dims::Extent...) where {T} = Matrix{T}(u, dims...)

sized_like(a::AbstractMatrix, u::UniformScaling) = u(checksquare(a))

one(a::AbstractMatrix{T}) where {T} = Matrix{T}(I, checksquare(a), size(a, 1))
Base.eltype(::Type{UniformScaling{T}}) where {T} = T
isone(a::AbstractMatrix) = a == I
getindex(u::UniformScaling, i::Integer, j::Integer) = i == j ? u.λ : zero(u.λ)
getindex(u::UniformScaling, rows::AbstractVector{<:Integer}, columns::AbstractVector{<:Integer}) =
    [u[i, j] for i in rows, j in columns]
adjoint(u::UniformScaling) = UniformScaling(conj(u.λ))
transpose(u::UniformScaling) = u
det(u::UniformScaling) =
    isone(u.λ) || iszero(u.λ) ? u.λ : throw(ArgumentError("the determinant of a multiple of `I` depends on its size"))
inv(u::UniformScaling) = UniformScaling(inv(u.λ))
show(io::IO, ::PlainText, u::UniformScaling) = print(io, typeof(u), '\n', u.λ, "*I")

-(u::UniformScaling) = UniformScaling(-u.λ)
+(u::UniformScaling, v::UniformScaling) = UniformScaling(u.λ + v.λ)
-(u::UniformScaling, v::UniformScaling) = UniformScaling(u.λ - v.λ)
*(u::UniformScaling, v::UniformScaling) = UniformScaling(u.λ * v.λ)
*(x::Number, u::UniformScaling) = UniformScaling(x * u.λ)
*(u::UniformScaling, x::Number) = UniformScaling(u.λ * x)
/(u::UniformScaling, x::Number) = UniformScaling(u.λ / x)
+(a::AbstractMatrix, u::UniformScaling) = a + sized_like(a, u)
+(u::UniformScaling, a::AbstractMatrix) = sized_like(a, u) + a
-(a::AbstractMatrix, u::UniformScaling) = a - sized_like(a, u)
-(u::UniformScaling, a::AbstractMatrix) = sized_like(a, u) - a
*(a::AbstractMatrix, u::UniformScaling) = a * u.λ
*(u::UniformScaling, a::AbstractVecOrMat) = u.λ * a
\(u::UniformScaling, a::AbstractVecOrMat) = u.λ \ a
\(a::AbstractMatrix, u::UniformScaling) = inv(a) * u.λ
/(a::AbstractMatrix, u::UniformScaling) = a / u.λ
/(u::UniformScaling, a::AbstractMatrix) = u.λ * inv(a)

Base.:(==)(u::UniformScaling, v::UniformScaling) = u.λ == v.λ
Base.:(==)(a::AbstractMatrix, u::UniformScaling) = size(a, 1) == size(a, 2) && a == sized_like(a, u)
Base.:(==)(u::UniformScaling, a::AbstractMatrix) = a == u
isapprox(a::AbstractMatrix, u::UniformScaling; kw...) = isapprox(a, sized_like(a, u); kw...)
isapprox(u::UniformScaling, a::AbstractMatrix; kw...) = isapprox(a, u; kw...)
