# Linear systems, inverses, determinants and rank.

export ldiv!, rdiv!, pinv, det, logdet, logabsdet, rank, cond, isposdef, SingularException

"A matrix has no inverse. Elimination found no pivot in column `info`."
struct SingularException <: Exception
    info::Int
end

"The size of a square matrix. Any other throws `DimensionMismatch`."
function checksquare(a::AbstractArray)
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

# Gaussian elimination with row swaps. `factors` holds U, and below it L without its diagonal of ones.
struct Elimination{T}
    factors::Matrix{T}
    rows::Vector{Int}
    is_odd::Bool
end

function eliminate(given::Matrix{T}) where {T}
    n = checksquare(given)
    a, rows, is_odd = copy(given), collect(1:n), false
    for k in 1:n
        pivot = k
        for i in k+1:n
            abs(a[i, k]) > abs(a[pivot, k]) && (pivot = i)
        end
        iszero(a[pivot, k]) && continue
        if pivot != k
            for j in 1:n
                a[k, j], a[pivot, j] = a[pivot, j], a[k, j]
            end
            rows[k], rows[pivot], is_odd = rows[pivot], rows[k], !is_odd
        end
        reciprocal = inv(a[k, k])
        for i in k+1:n
            a[i, k] *= reciprocal
        end
        for j in k+1:n
            subtract_multiple!(a, j, a[k, j], a, k, k+1:n)
        end
    end
    return Elimination{T}(a, rows, is_odd)
end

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

function \(a::AbstractMatrix, b::AbstractVecOrMat)
    m, n = size(a)
    m == size(b, 1) || throw(DimensionMismatch("the matrix has $m rows, but the right side has $(size(b, 1))"))
    T = quotient_type(a, b)
    return dense_solve(convert(Matrix{T}, a), convert(Array{T}, b))
end

function dense_solve(a::Matrix, b::Array)
    m, n = size(a)
    m == n || return m > n ? least_squares(copy(a), copy(b)) : a' * ((a * a') \ b)
    # Turned around, a lower triangle is an upper one, which needs no elimination.
    istril(a) && !istriu(a) && !is_tracked(a) &&
        return reverse!(substitute_back!(reverse(b; dims = 1), reverse(a)); dims = 1)
    eliminated = eliminate(a)
    x = b isa Vector ? b[eliminated.rows] : b[eliminated.rows, :]
    for j in axes(x, 2), k in 1:n
        subtract_multiple!(x, j, x[k, j], eliminated.factors, k, k+1:n)
    end
    return substitute_back!(x, eliminated.factors)
end

\(v::AbstractVector, b::AbstractVecOrMat) = (v' * b) / dot(v, v)
/(b::AbstractVecOrMat, a::AbstractVecOrMat) = copy((a' \ b')')

# Householder reflections make `a` triangular without squaring its condition number.
function least_squares(a::Matrix, b::Array)
    m, n = size(a)
    negligible = m * eps(real(float(eltype(a)))) * norm(a)
    for k in 1:n
        normal = a[k:m, k]
        norm(normal) > negligible ||
            throw(ArgumentError("the columns of the matrix are dependent; use `pinv(a) * b`"))
        normal[1] += (iszero(normal[1]) ? 1 : sign(normal[1])) * norm(normal)
        normalize!(normal)
        for target in (a, b), j in axes(target, 2)
            column = view(target, k:m, j)
            column .-= 2 * dot(normal, column) .* normal
        end
    end
    return substitute_back!(b isa Vector ? b[1:n] : b[1:n, :], a[1:n, :])
end

inv(a::AbstractMatrix) = dense_inverse(quotient_matrix(a))

# Inverts U, and then solves `X * L = inv(U)`. That is the order of LAPACK, so small results agree with it to the bit.
function dense_inverse(a::Matrix)
    eliminated = eliminate(a)
    factors, n = eliminated.factors, size(a, 1)
    x = zero(factors)
    for j in 1:n
        iszero(factors[j, j]) && throw(SingularException(j))
        for k in 1:j-1
            subtract_multiple!(x, j, factors[k, j], x, k, 1:k)
        end
        x[j, j] = inv(factors[j, j])
        for i in 1:j-1
            x[i, j] *= x[j, j]
        end
    end
    for j in n:-1:1, k in j+1:n
        subtract_multiple!(x, j, factors[k, j], x, k, 1:n)
    end
    return x[:, invperm(eliminated.rows)]
end

"Replaces `b` by `a \\ b`, or stores that in `dest`."
ldiv!(a::Union{Number,AbstractMatrix}, b::AbstractVecOrMat) = copy!(b, a \ b)
ldiv!(dest::AbstractVecOrMat, a::AbstractMatrix, b::AbstractVecOrMat) = copy!(dest, a \ b)

"Stores `a / b` in `a`."
rdiv!(a::AbstractVecOrMat, b::Union{Number,AbstractMatrix}) = copy!(a, a / b)

"The determinant of a square matrix."
det(x::Number) = x
det(a::AbstractMatrix) = dense_determinant(quotient_matrix(a))

function dense_determinant(a::Matrix)
    checksquare(a)
    (istriu(a) || istril(a)) && return prod(diag(a))
    eliminated = eliminate(a)
    volume = prod(diag(eliminated.factors))
    return eliminated.is_odd && !iszero(volume) ? -volume : volume
end

det(a::AbstractMatrix{BigInt}) = numerator(det(Matrix{Rational{BigInt}}(a)))

"The logarithm of the absolute value of the determinant, and its sign."
logabsdet(a::AbstractMatrix) = dense_logabsdet(quotient_matrix(a))

function dense_logabsdet(a::Matrix)
    eliminated = eliminate(a)
    pivots = diag(eliminated.factors)
    return sum(log.(abs.(pivots))), prod(sign.(pivots)) * (eliminated.is_odd ? -1 : 1)
end

"The logarithm of the determinant, which doesn't overflow."
function logdet(a::AbstractMatrix)
    magnitude, sign = logabsdet(a)
    return magnitude + log(sign)
end

"Whether a matrix is Hermitian and positive definite."
function isposdef(given::AbstractMatrix)
    ishermitian(given) || return false
    a, n = Matrix{quotient_type(given)}(given), size(given, 1)
    for k in 1:n
        real(a[k, k]) > 0 || return false
        for j in k+1:n
            subtract_multiple!(a, j, a[k, j] / a[k, k], a, k, k+1:n)
        end
    end
    return true
end

const MOST_JACOBI_SWEEPS = 60

# Jacobi's method: rotates pairs of columns until their first `m` elements are orthogonal.
function orthogonalize!(columns::Vector{<:Vector}, m::Int)
    for _ in 1:MOST_JACOBI_SWEEPS
        rotated = false
        for q in eachindex(columns), p in 1:q-1
            x, y = columns[p][1:m], columns[q][1:m]
            overlap = dot(x, y)
            abs(overlap) > eps(real(eltype(x))) * norm(x) * norm(y) || continue
            skew = real(dot(y, y) - dot(x, x)) / (2 * abs(overlap))
            tangent = copysign(one(skew), skew) / (abs(skew) + hypot(one(skew), skew))
            cosine = inv(hypot(one(tangent), tangent))
            x, y = columns[p], columns[q] * conj(sign(overlap))
            columns[p], columns[q] = cosine .* (x .- tangent .* y), cosine .* (tangent .* x .+ y)
            rotated = true
        end
        rotated || break
    end
    return columns
end

float_columns(a::AbstractMatrix) = Vector{float(eltype(a))}[column for column in eachcol(a)]

float_matrix(a::AbstractMatrix) = convert(Matrix{float(eltype(a))}, a)

singular_values(a::AbstractMatrix) = dense_singular_values(float_matrix(size(a, 1) < size(a, 2) ? a' : a))

function dense_singular_values(a::Matrix)
    return sort!([norm(column) for column in orthogonalize!(float_columns(a), size(a, 1))]; rev = true)
end

# Each is a left singular vector times its singular value, above the right one. The identity records the rotations.
rotated_columns(a::Matrix) = orthogonalize!(float_columns([a; I(size(a, 2))]), size(a, 1))

"`pinv(a; atol, rtol)` is the pseudo-inverse. Singular values below either tolerance count as zero."
function pinv(a::AbstractMatrix; atol::Real = 0,
    rtol::Real = atol > 0 ? 0 : minimum(size(a)) * eps(real(float(eltype(a)))))
    return dense_pinv(float_matrix(a), atol, rtol)
end

function dense_pinv(a::Matrix, atol::Real, rtol::Real)
    m, n = size(a)
    columns = rotated_columns(a)
    negligible = max(atol, rtol * maximum([norm(column[1:m]) for column in columns]; init = 0))
    inverse = zeros(eltype(eltype(columns)), n, m)
    for column in columns
        left, right = column[1:m], column[m+1:end]
        norm(left) > negligible && (inverse .+= right .* left' ./ real(dot(left, left)))
    end
    return inverse
end

"`rank(a; atol, rtol)` is the number of independent columns: of singular values above both tolerances."
function rank(a::AbstractVecOrMat; atol::Real = 0,
    rtol::Real = atol > 0 ? 0 : min(size(a, 1), size(a, 2)) * eps(real(float(eltype(a)))))
    isempty(a) && return 0
    values = singular_values(reshape(a, size(a, 1), size(a, 2)))
    return count(values .> max(atol, rtol * values[1]))
end

"`cond(a, p = 2)` is the condition number of a matrix in the `p`-norm."
function cond(a::AbstractMatrix, p::Real = 2)
    p == 2 || return iszero(det(a)) ? Inf : opnorm(a, p) * opnorm(inv(a), p)
    values = singular_values(a)
    return iszero(values[1]) ? oftype(values[1], Inf) : values[1] / values[end]
end
