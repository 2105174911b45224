# The factorization of a matrix into a unitary one and an upper triangle.

export QR, QRPivoted, qr, qr!

"What `qr` gives: `Q * R` is the matrix. It destructures into `Q` and `R`. `Matrix(Q)` is the thin factor."
struct QR{T,M<:AbstractMatrix{T},C<:AbstractVector{T}} <: Factorization{T}
    # R, and below it the vectors of the reflections.
    factors::M
    τ::C
end

"What `qr(a, ColumnNorm())` gives: `Q * R` is `a[:, p]`, or `a * P`. It destructures into `Q`, `R` and `p`."
struct QRPivoted{T,M<:AbstractMatrix{T},C<:AbstractVector{T},P<:AbstractVector{Int}} <: Factorization{T}
    factors::M
    τ::C
    jpvt::P
end

const EitherQR = Union{QR,QRPivoted}

"`qr(a, pivot = NoPivot())` factorizes a matrix into a unitary one and an upper triangle."
function qr(given::AbstractVecOrMat, pivot::Union{NoPivot,ColumnNorm} = NoPivot())
    m, n = size(given, 1), size(given, 2)
    T = float(number_type(given))
    a = T[given[i, j] for i in 1:m, j in 1:n]
    τ, order = zeros(T, min(m, n)), collect(1:n)
    for k in eachindex(τ)
        if pivot isa ColumnNorm
            longest = argmax(j -> norm(view(a, k:m, j)), k:n)
            a[:, [k, longest]] = a[:, [longest, k]]
            swap_rows!(order, k, longest)
        end
        h, image = reflection_onto_axis(a[k:m, k], k)
        k < m && iszero(image) && is_tracked(a) &&
            throw(ArgumentError("cannot differentiate `qr` at a matrix with dependent columns"))
        a[k:m, k] = h.v
        a[k, k], τ[k] = image, h.τ
        reflect_columns!(h', a, k+1:n)
    end
    return pivot isa ColumnNorm ? QRPivoted(a, τ, order) : QR(a, τ)
end

qr(q::AbstractQ, pivot...) = qr(Matrix(q), pivot...)

"Like `qr`, but stores the factors in the matrix."
qr!(a::AbstractMatrix, pivot...) = (f = qr(a, pivot...); copyto!(a, f.factors); f)

@inline function Base.getproperty(f::EitherQR, name::Symbol)
    name === :Q && return QRPackedQ(getfield(f, :factors), getfield(f, :τ))
    name === :R && return upper_factor(getfield(f, :factors))
    if f isa QRPivoted
        name === :p && return getfield(f, :jpvt)
        name === :P && return Matrix{eltype(f)}(I, size(f, 2), size(f, 2))[:, getfield(f, :jpvt)]
    end
    return getfield(f, name)
end

factor_names(f::EitherQR) = f isa QR ? (:R, :Q) : (:R, :Q, :p, :P)
factors_of(f::EitherQR) = f isa QR ? (f.Q, f.R) : (f.Q, f.R, f.p)
size(f::EitherQR) = size(getfield(f, :factors))
multiplied_out(f::EitherQR) = f isa QR ? f.Q * f.R : (f.Q * f.R)[:, invperm(f.p)]
det(f::QR) = (checksquare(f); det(f.Q) * prod(diag(f.factors)))
show(io::IO, ::PlainText, f::QR) = show_factors(io, f, "Q factor" => f.Q, "R factor" => f.R)
show(io::IO, ::PlainText, f::QRPivoted) =
    show_factors(io, f, "Q factor" => f.Q, "R factor" => f.R, "permutation" => f.p)

function rank(f::QRPivoted; atol::Real = 0, rtol::Real = default_rank_tolerance(f, atol))
    return count_significant(abs.(diag(f.factors)), atol, rtol)
end

function has_full_rank(f::EitherQR)
    negligible = size(f, 1) * eps(real(eltype(f))) * norm(f.R)
    return all(x -> abs(x) > negligible, diag(f.factors))
end

# Of the solutions that leave the least residual, this is the shortest.
function solve!(f::EitherQR, b::Array)
    m, n = size(f)
    (m < n || f isa QRPivoted && !has_full_rank(f)) && return pinv(multiplied_out(f)) * b
    x = substitute_back!(rows_in_order(lmul!(f.Q', b), 1:n), f.factors)
    return f isa QR ? x : rows_in_order(x, invperm(f.p))
end
