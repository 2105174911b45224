# The identity matrix `I` and its multiples, which take their size from what they meet.

export UniformScaling, I

"A multiple `λ` of the identity matrix of whatever size is needed."
struct UniformScaling{T<:Number} <: ElasticBlock
    λ::T
end

"The identity matrix of whatever size is needed. `I(n)` has size `n`."
const I = UniformScaling(true)

(u::UniformScaling)(n::Integer) = Diagonal(fill(u.λ, n))

Base.Array{T,2}(u::UniformScaling, dims::Extent...) where {T} = copyto!(Matrix{T}(undef, dims...), u)
Base.Matrix(u::UniformScaling{T}, dims::Extent...) where {T} = Matrix{T}(u, dims...)
Base.Array(u::UniformScaling{T}, dims::Extent...) where {T} = Matrix{T}(u, dims...)
Base.Array{T}(u::UniformScaling, dims::Extent...) where {T} = Matrix{T}(u, dims...)

Diagonal(u::UniformScaling, n::Integer) = u(n)
Diagonal{T}(u::UniformScaling, n::Integer) where {T} = Diagonal(fill(convert(T, u.λ), n))
Base.convert(::Type{UniformScaling{T}}, u::UniformScaling) where {T} = UniformScaling{T}(u.λ)

function Base.copyto!(a::AbstractMatrix, u::UniformScaling)
    fill!(a, zero(eltype(a)))
    a[diagind(a)] .= u.λ
    return a
end
Base.copy!(a::AbstractMatrix, u::UniformScaling) = copyto!(a, u)

sized_like(a::AbstractMatrix, u::UniformScaling) = u(checksquare(a))

one(a::AbstractMatrix{T}) where {T} = with_diagonal_like(a, one(T))
Base.oneunit(a::AbstractMatrix{T}) where {T} = with_diagonal_like(a, oneunit(T))
isone(a::AbstractMatrix) = a == I

function with_diagonal_like(a::AbstractMatrix, x)
    n, dest = checksquare(a), fill!(similar(a, typeof(x)), zero(x))
    for i in 1:n
        dest[i, i] = x
    end
    return dest
end

Base.eltype(::Type{UniformScaling{T}}) where {T} = T
Base.ndims(::UniformScaling) = 2
Base.copy(u::UniformScaling) = u
Base.zero(::Union{UniformScaling{T},Type{UniformScaling{T}}}) where {T} = UniformScaling(zero(T))
one(::Union{UniformScaling{T},Type{UniformScaling{T}}}) where {T} = UniformScaling(one(T))
getindex(u::UniformScaling, i::Integer, j::Integer) = i == j ? u.λ : zero(u.λ)
getindex(u::UniformScaling, index::CartesianIndex{2}) = u[index[1], index[2]]
getindex(u::UniformScaling, rows::AbstractVector{<:Integer}, columns::AbstractVector{<:Integer}) =
    [u[i, j] for i in rows, j in columns]
show(io::IO, ::PlainText, u::UniformScaling) = print(io, typeof(u), '\n', u.λ isa Real ? u.λ : "($(u.λ))", "*I")

# What doesn't depend on the size is as for the number.
isone(u::UniformScaling) = isone(u.λ)
isdiag(::UniformScaling) = true
istriu(::UniformScaling) = true
istril(::UniformScaling) = true
issymmetric(::UniformScaling) = true
ishermitian(u::UniformScaling) = isreal(u.λ)
isposdef(u::UniformScaling) = isposdef(u.λ)
opnorm(u::UniformScaling, p::Real = 2) = opnorm(u.λ, p)
cond(u::UniformScaling) = cond(u.λ)
transpose(u::UniformScaling) = u
adjoint(u::UniformScaling) = conj(u)
inv(u::UniformScaling) = UniformScaling(inv(u.λ))
pinv(u::UniformScaling) = UniformScaling(pinv(u.λ))
Base.conj(u::UniformScaling) = UniformScaling(conj(u.λ))
Base.real(u::UniformScaling) = UniformScaling(real(u.λ))
Base.imag(u::UniformScaling) = UniformScaling(imag(u.λ))
Base.float(u::UniformScaling) = UniformScaling(float(u.λ))
Base.sqrt(u::UniformScaling) = UniformScaling(sqrt(u.λ))
Base.exp(u::UniformScaling) = UniformScaling(exp(u.λ))
Base.log(u::UniformScaling) = UniformScaling(log(u.λ))

det(u::UniformScaling) = isone(u.λ) || iszero(u.λ) ? u.λ : depends_on_size("determinant")
logdet(u::UniformScaling) = log(det(u))
tr(u::UniformScaling) = iszero(u.λ) ? u.λ : depends_on_size("trace")
depends_on_size(what::String) = throw(ArgumentError("the $what of a multiple of `I` depends on its size"))

+(u::UniformScaling) = UniformScaling(+u.λ)
-(u::UniformScaling) = UniformScaling(-u.λ)
+(u::UniformScaling, v::UniformScaling) = UniformScaling(u.λ + v.λ)
-(u::UniformScaling, v::UniformScaling) = UniformScaling(u.λ - v.λ)
*(u::UniformScaling, v::UniformScaling) = UniformScaling(u.λ * v.λ)
/(u::UniformScaling, v::UniformScaling) = UniformScaling(u.λ / v.λ)
\(u::UniformScaling, v::UniformScaling) = UniformScaling(u.λ \ v.λ)

+(x::Number, u::UniformScaling) = x + u.λ
+(u::UniformScaling, x::Number) = u.λ + x
-(x::Number, u::UniformScaling) = x - u.λ
-(u::UniformScaling, x::Number) = u.λ - x
*(x::Number, u::UniformScaling) = UniformScaling(x * u.λ)
*(u::UniformScaling, x::Number) = UniformScaling(u.λ * x)
/(u::UniformScaling, x::Number) = UniformScaling(u.λ / x)
\(x::Number, u::UniformScaling) = UniformScaling(x \ u.λ)
^(u::UniformScaling, x::Number) = UniformScaling(u.λ^x)
Base.://(u::UniformScaling, x::Number) = UniformScaling(u.λ // x)
Base.broadcasted(::typeof(*), x::Number, u::UniformScaling) = x * u
Base.broadcasted(op::Union{typeof(*),typeof(/)}, u::UniformScaling, x::Number) = op(u, x)

+(a::AbstractMatrix, u::UniformScaling) = a + sized_like(a, u)
+(u::UniformScaling, a::AbstractMatrix) = sized_like(a, u) + a
-(a::AbstractMatrix, u::UniformScaling) = a - sized_like(a, u)
-(u::UniformScaling, a::AbstractMatrix) = sized_like(a, u) - a
*(a::AbstractVecOrMat, u::UniformScaling) = a * u.λ
*(u::UniformScaling, a::AbstractVecOrMat) = u.λ * a
\(u::UniformScaling, a::AbstractVecOrMat) = u.λ \ a
\(a::AbstractMatrix, u::UniformScaling) = inv(a) * u.λ
/(a::AbstractVecOrMat, u::UniformScaling) = a / u.λ
/(u::UniformScaling, a::AbstractMatrix) = u.λ * inv(a)

Base.:(==)(u::UniformScaling, v::UniformScaling) = u.λ == v.λ
Base.:(==)(a::AbstractMatrix, u::UniformScaling) = size(a, 1) == size(a, 2) && a == sized_like(a, u)
Base.:(==)(u::UniformScaling, a::AbstractMatrix) = a == u
# Matrices of all sizes would need the same hash.
Base.isequal(::AbstractMatrix, ::UniformScaling) = false
Base.isequal(::UniformScaling, ::AbstractMatrix) = false
isapprox(u::UniformScaling, v::UniformScaling; kw...) = isapprox(u.λ, v.λ; kw...)
isapprox(a::AbstractMatrix, u::UniformScaling; kw...) = isapprox(a, sized_like(a, u); kw...)
isapprox(u::UniformScaling, a::AbstractMatrix; kw...) = isapprox(a, u; kw...)
