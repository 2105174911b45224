# Linear systems, inverses and determinants.

export ldiv!, rdiv!, det, logdet, logabsdet, SingularException

"A matrix has no inverse. Elimination found no pivot in column `info`."
struct SingularException <: Exception
    info::Int
end

"The size of a square matrix. Any other throws `DimensionMismatch`."
function checksquare(a::Union{AbstractArray,Factorization})
    size(a, 1) == size(a, 2) || throw(DimensionMismatch("matrix is not square: dimensions are $(size(a))"))
    return size(a, 1)
end

# The type that holds quotients of the elements.
@primitive function quotient_type(a::AbstractArray, b::AbstractArray = a)
    unit = oneunit(promote_type(number_type(a), number_type(b)))
    return typeof(unit / unit)
end

number_type(a::AbstractArray) = isconcretetype(eltype(a)) ? eltype(a) : joined_eltype(vec(a))

# The functions that take such a matrix leave it unchanged, and `Derivatives` has rules for them.
quotient_matrix(a::AbstractMatrix) = convert(Matrix{quotient_type(a)}, a)

float_matrix(a::AbstractMatrix) = convert(Matrix{float(number_type(a))}, a)

check_finite(a::AbstractArray) = all(isfinite, a) || throw(ArgumentError("matrix contains Infs or NaNs"))

# Takes `factor` times column `k` of `source` from column `j` of `dest`.
function subtract_multiple!(dest::Array, j::Int, factor, source::Matrix, k::Int, rows::UnitRange{Int})
    for i in rows
        x, y = dest[i, j], source[i, k]
        dest[i, j] = @shown x - y * factor
    end
end

function substitute_back!(x::Array, upper::Matrix)
    for j in axes(x, 2), k in size(upper, 2):-1:1
        iszero(upper[k, k]) && throw(SingularException(k))
        x[k, j] /= upper[k, k]
        subtract_multiple!(x, j, x[k, j], upper, k, 1:k-1)
    end
    return x
end

check_rows(m::Int, b::AbstractVecOrMat) =
    m == size(b, 1) || throw(DimensionMismatch("the matrix has $m rows, but the right side has $(size(b, 1))"))

leading_rows(b::Array, n::Int) = b isa Vector ? b[1:n] : b[1:n, :]

function \(a::AbstractMatrix, b::AbstractVecOrMat)
    check_rows(size(a, 1), b)
    T = quotient_type(a, b)
    return dense_solve(convert(Matrix{T}, a), convert(Array{T}, b))
end

function dense_solve(a::Matrix, b::Array)
    m, n = size(a)
    m == n || return m > n ? least_squares(a, b) : a' * ((a * a') \ b)
    # Turned around, a lower triangle is an upper one, which needs no elimination.
    istril(a) && !istriu(a) && !is_tracked(a) &&
        return reverse!(substitute_back!(reverse(b; dims = 1), reverse(a)); dims = 1)
    return solve!(eliminate_finite(a), copy(b))
end

# As in Julia, only a triangular matrix may hold infinities and `NaN`s.
function eliminate_finite(a::Matrix)
    checksquare(a)
    istriu(a) || istril(a) || check_finite(a)
    return eliminate(a)
end

\(v::AbstractVector, b::AbstractVecOrMat) = (v' * b) / dot(v, v)
/(b::AbstractVecOrMat, a::AbstractVecOrMat) = copy((a' \ b')')

# Householder reflections make `a` triangular without squaring its condition number.
function least_squares(a::Matrix, b::Array)
    f = qr(a)
    has_full_rank(f) || throw(ArgumentError("the columns of the matrix are dependent; use `pinv(a) * b`"))
    return solve!(f, convert(Array{eltype(f)}, copy(b)))
end

inv(a::AbstractMatrix) = dense_inverse(quotient_matrix(a))

dense_inverse(a::Matrix) = inv(eliminate_finite(a))

"Replaces `b` by `a \\ b`, or stores that in `dest`."
ldiv!(a::Union{Number,AbstractMatrix,Factorization}, b::AbstractVecOrMat) = copy!(b, a \ b)
ldiv!(dest::AbstractVecOrMat, a::Union{AbstractMatrix,Factorization}, b::AbstractVecOrMat) = copy!(dest, a \ b)

"Stores `a / b` in `a`."
rdiv!(a::AbstractVecOrMat, b::Union{Number,AbstractMatrix,Factorization}) = copy!(a, a / b)

"The determinant of a square matrix."
det(x::Number) = x
det(a::AbstractMatrix) = dense_determinant(quotient_matrix(a))

function dense_determinant(a::Matrix)
    checksquare(a)
    (istriu(a) || istril(a)) && return prod(diag(a))
    return det(eliminate(a))
end

det(a::AbstractMatrix{BigInt}) = numerator(det(Matrix{Rational{BigInt}}(a)))

"The logarithm of the absolute value of the determinant, and its sign."
logabsdet(a::AbstractMatrix) = dense_logabsdet(quotient_matrix(a))

dense_logabsdet(a::Matrix) = logabsdet(eliminate(a))

"The logarithm of the determinant, which doesn't overflow."
function logdet(a::Union{Number,AbstractMatrix,Factorization})
    magnitude, sign = logabsdet(a)
    return magnitude + log(sign)
end
