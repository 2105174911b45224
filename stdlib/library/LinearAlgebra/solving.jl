# Linear systems, inverses and determinants.

export factorize, ldiv!, rdiv!, det, logdet, logabsdet, SingularException

"A matrix has no inverse. Elimination found no pivot in column `info`."
struct SingularException <: Exception
    info::Int
end

"The size of a square matrix. Any other throws `DimensionMismatch`."
function checksquare(a::Union{AbstractArray,Factorization})
    size(a, 1) == size(a, 2) || throw(DimensionMismatch("matrix is not square: dimensions are $(size(a))"))
    return size(a, 1)
end
checksquare(a, b, others...) = [checksquare(x) for x in (a, b, others...)]

const Divisor = Union{Number,AbstractMatrix,Factorization,UniformScaling}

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

rows_in_order(b::Array, rows::AbstractVector{Int}) = b isa Vector ? b[rows] : b[rows, :]

function \(a::AbstractMatrix, b::AbstractVecOrMat)
    check_rows(size(a, 1), b)
    a isa RowVector && b isa AbstractMatrix && return pinv(a) * b
    T = quotient_type(a, b)
    a isa Banded && return banded_solve!(map(k -> Vector{T}(diag(a, k)), (-1, 0, 1))..., Array{T}(b))
    return dense_solve(convert(Matrix{T}, a), convert(Array{T}, b))
end

function dense_solve(a::Matrix, b::Array)
    m, n = size(a)
    m == n || return least_squares(a, b)
    # A triangle needs no elimination. Turned around, a lower one is an upper one.
    if !is_tracked(a)
        istriu(a) && return substitute_back!(copy(b), a)
        istril(a) && return reverse!(substitute_back!(reverse(b; dims = 1), reverse(a)); dims = 1)
    end
    return solve!(eliminate_finite(a), copy(b))
end

# Elimination within three diagonals. Swapping two rows puts an element on a fourth.
function banded_solve!(lower::Vector{T}, middle::Vector{T}, upper::Vector{T}, x::Array{T}) where {T}
    n = length(middle)
    outer = zeros(T, n)
    push!(upper, zero(T))
    for k in 1:n-1
        iszero(lower[k]) && (iszero(middle[k]) || !is_tracked(lower[k])) && continue
        if pivot_size(lower[k]) > pivot_size(middle[k])
            middle[k], lower[k] = lower[k], middle[k]
            upper[k], middle[k+1] = middle[k+1], upper[k]
            outer[k], upper[k+1] = upper[k+1], outer[k]
            swap_rows!(x, k, k + 1)
        end
        factor = lower[k] / middle[k]
        middle[k+1] -= factor * upper[k]
        upper[k+1] -= factor * outer[k]
        foreach(j -> x[k+1, j] -= factor * x[k, j], axes(x, 2))
    end
    0 in middle && throw(SingularException(findfirst(iszero, middle)))
    for j in axes(x, 2), k in n:-1:1
        known = (k < n ? upper[k] * x[k+1, j] : zero(T)) + (k < n - 1 ? outer[k] * x[k+2, j] : zero(T))
        x[k, j] = (x[k, j] - known) / middle[k]
    end
    return x
end

# As in Julia, only a triangular matrix may hold infinities and `NaN`s.
function eliminate_finite(a::Matrix)
    checksquare(a)
    istriu(a) || istril(a) || check_finite(a)
    return eliminate(a)
end

\(v::AbstractVector, b::AbstractVecOrMat) = iszero(v) ? pinv(v) * b : (v' * b) / dot(v, v)
\(row::RowVector, x::Number) = pinv(row) * x
/(x::Number, v::AbstractVector) = x * pinv(v)
/(b::AbstractVecOrMat, a::AbstractVecOrMat) = copy((a' \ b')')

# Of the solutions that leave the least residual, this is the shortest.
# Householder reflections make `a` triangular without squaring its condition number.
function least_squares(a::Matrix, b::Array)
    is_tall = size(a, 1) > size(a, 2)
    f = qr(is_tall ? a : a')
    has_full_rank(f) || return pinv(a) * b
    return is_tall ? solve!(f, Array{eltype(f)}(b)) : f.Q * (f.R' \ b)
end

"`factorize(a)` is the structured matrix or the factorization that solves systems with `a` most cheaply."
factorize(x::Number) = x
factorize(a::Union{Diagonal,Bidiagonal,AbstractTriangular}) = a
factorize(a::SymTridiagonal) = ldlt(a)
factorize(a::Swapped{<:Any,<:AbstractMatrix}) = swapped_like(a, factorize(a.parent))
function factorize(a::AbstractMatrix)
    size(a, 1) == size(a, 2) || return qr(a, ColumnNorm())
    size(a, 1) == 1 && return a[1]
    isdiag(a) && return Diagonal(a)
    istriu(a) && return istril(a, 1) ? Bidiagonal(a, :U) : UpperTriangular(a)
    istril(a) && return istriu(a, -1) ? Bidiagonal(a, :L) : LowerTriangular(a)
    return isposdef(a) ? cholesky(a) : lu(a)
end

inv(a::AbstractMatrix) = dense_inverse(quotient_matrix(a))

dense_inverse(a::Matrix) = inv(eliminate_finite(a))

"Replaces `b` by `a \\ b`, or stores that in `dest`."
ldiv!(a::Divisor, b::AbstractVecOrMat) = copy!(b, a \ b)
ldiv!(dest::AbstractVecOrMat, a::Divisor, b::AbstractVecOrMat) = copy!(dest, a \ b)

"Stores `a / b` in `a`."
rdiv!(a::AbstractVecOrMat, b::Divisor) = copy!(a, a / b)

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
logdet(x::Number) = log(x)
function logdet(a::Union{AbstractMatrix,Factorization})
    magnitude, sign = logabsdet(a)
    return magnitude + log(sign)
end
