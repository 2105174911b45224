# Householder reflections, and the unitary matrix that is a product of them.

# The matrix `I - τ * v * v'`, which acts on the coordinates from `start` on. `v[1]` is 1.
struct Reflection{T}
    v::Vector{T}
    τ::T
    start::Int
end

# The reflection whose adjoint takes `x` to a real multiple of the first axis, and that multiple. Signs are LAPACK's.
function reflection_onto_axis(x::Vector{T}, start::Int) where {T}
    head, v = x[1], copy(x)
    v[1] = one(T)
    # Next to the axis a vector is reflected, so only the reflection has the derivatives of its neighbours.
    is_on_axis = length(x) == 1 && T <: Real || isreal(head) && iszero(view(x, 2:length(x))) && !is_tracked(x)
    (is_on_axis || iszero(x)) && return Reflection{T}(v, zero(T), start), head
    image = real(head) < 0 ? norm(x) : -norm(x)
    for i in 2:length(v)
        v[i] /= head - image
    end
    return Reflection{T}(v, (image - head) / image, start), convert(T, image)
end

adjoint(h::Reflection{T}) where {T} = Reflection{T}(h.v, conj(h.τ), h.start)

# Multiplies some columns of `a` by `h` from the left.
function reflect_columns!(h::Reflection, a::Array, columns::AbstractUnitRange)
    v, before = h.v, h.start - 1
    for j in columns
        overlap = zero(eltype(a))
        for i in eachindex(v)
            overlap += conj(v[i]) * a[before+i, j]
        end
        overlap *= h.τ
        for i in eachindex(v)
            a[before+i, j] -= v[i] * overlap
        end
    end
    return a
end

# Multiplies some rows of `a` by `h` from the right.
function reflect_rows!(a::Matrix, h::Reflection, rows::AbstractUnitRange)
    v, before = h.v, h.start - 1
    for i in rows
        overlap = zero(eltype(a))
        for j in eachindex(v)
            overlap += a[i, before+j] * v[j]
        end
        overlap *= h.τ
        for j in eachindex(v)
            a[i, before+j] -= overlap * conj(v[j])
        end
    end
    return a
end

# As in Julia these are no arrays, since an element takes as long to find as a column.
abstract type AbstractQ{T} end

# Below the diagonal, each column of `factors` holds the vector of a reflection.
struct QRPackedQ{T,M<:AbstractMatrix{T},C<:AbstractVector{T}} <: AbstractQ{T}
    factors::M
    τ::C
end

struct AdjointQ{T,Q<:AbstractQ{T}} <: AbstractQ{T}
    Q::Q
end

function reflection_at(q::QRPackedQ{T}, k::Int) where {T}
    v = q.factors[k:end, k]
    v[1] = one(T)
    return Reflection{T}(v, q.τ[k], k)
end

function lmul!(q::QRPackedQ, b::Array)
    check_rows(size(q, 1), b)
    for k in length(q.τ):-1:1
        reflect_columns!(reflection_at(q, k), b, axes(b, 2))
    end
    return b
end

function lmul!(q::AdjointQ, b::Array)
    check_rows(size(q, 1), b)
    for k in eachindex(q.Q.τ)
        reflect_columns!(reflection_at(q.Q, k)', b, axes(b, 2))
    end
    return b
end

adjoint(q::QRPackedQ{T}) where {T} = AdjointQ{T,typeof(q)}(q)
adjoint(q::AdjointQ) = q.Q
transpose(q::AbstractQ{<:Real}) = q'
inv(q::AbstractQ) = q'
size(q::QRPackedQ) = (size(q.factors, 1), size(q.factors, 1))
size(q::AdjointQ) = size(q.Q)
size(q::AbstractQ, dim::Integer) = dim <= 2 ? size(q)[dim] : 1
Base.axes(q::AbstractQ, dim::Integer) = Base.OneTo(size(q, dim))
Base.lastindex(q::AbstractQ, dim::Integer) = size(q, dim)
Base.eltype(::Type{<:AbstractQ{T}}) where {T} = T
det(q::QRPackedQ{T}) where {T} = prod(τ -> iszero(τ) ? one(T) : -sign(τ)^2, q.τ; init = one(T))
det(q::AdjointQ) = conj(det(q.Q))
show(io::IO, ::PlainText, q::AbstractQ) = print(io, size(q, 1), '×', size(q, 2), ' ', typeof(q))

# `collect` gives the square matrix, and `Matrix` only as many columns as the factorized one has.
Base.collect(q::AbstractQ) = q[:, :]
Base.Matrix(q::QRPackedQ) = q[:, 1:length(q.τ)]
Base.Matrix(q::AdjointQ) = Matrix(Matrix(q.Q)')
Base.Array(q::AbstractQ) = Matrix(q)
Base.Matrix{T}(q::AbstractQ) where {T} = Matrix{T}(Matrix(q))
Base.Array{T}(q::AbstractQ) where {T} = Matrix{T}(q)
Base.copyto!(dest::AbstractArray, q::AbstractQ) = copyto!(dest, collect(q))
Base.convert(::Type{AbstractQ{T}}, q::QRPackedQ) where {T} = QRPackedQ(Matrix{T}(q.factors), Vector{T}(q.τ))
Base.:(==)(q::AbstractQ, a::Union{AbstractMatrix,AbstractQ}) = collect(q) == collect(a)
Base.:(==)(a::AbstractMatrix, q::AbstractQ) = q == a
getindex(q::AbstractQ, indices...) = collect(q)[indices...]

function getindex(q::AbstractQ{T}, rows, columns) where {T}
    chosen = (1:size(q, 2))[columns]
    picked = lmul!(q, T[i == j for i in 1:size(q, 1), j in vec(collect(chosen))])
    return picked[rows, chosen isa Integer ? 1 : (:)]
end

function *(q::AbstractQ{T}, b::AbstractVecOrMat) where {T}
    x = Array{promote_type(T, number_type(b))}(b)
    # An operand that fits the thin matrix is padded with zeros.
    is_thin = q isa QRPackedQ && size(b, 1) == length(q.τ)
    return lmul!(q, is_thin ? vcat(x, zeros(eltype(x), size(q, 1) - size(b, 1), size(b)[2:end]...)) : x)
end

*(a::AbstractVecOrMat, q::AbstractQ) = copy((q' * a')')
*(p::AbstractQ, q::AbstractQ) = p * collect(q)
*(q::AbstractQ, x::Union{Number,UniformScaling}) = collect(q) * x
*(x::Union{Number,UniformScaling}, q::AbstractQ) = x * collect(q)
\(q::AbstractQ, b::AbstractVecOrMat) = q' * b
isapprox(q::AbstractQ, a::Union{AbstractMatrix,AbstractQ,UniformScaling}; kw...) =
    isapprox(collect(q), a isa AbstractQ ? collect(a) : a; kw...)
isapprox(a::AbstractMatrix, q::AbstractQ; kw...) = isapprox(q, a; kw...)
