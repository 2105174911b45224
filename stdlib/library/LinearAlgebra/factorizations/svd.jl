# The singular value decomposition, and what follows from it: rank, null space, pseudo-inverse and condition number.

export SVD, svd, svd!, svdvals, svdvals!, nullspace, pinv, rank, cond, condskeel

"What `svd` gives: `U * Diagonal(S) * Vt` is the matrix, and `V` is `Vt'`. It destructures into `U`, `S` and `V`."
struct SVD{T,R,M<:AbstractMatrix{T},C<:AbstractVector{R}} <: Factorization{T}
    U::M
    S::C
    Vt::M
end

"`svd(a; full = false)` is the singular value decomposition. With `full`, both `U` and `V` are square."
function svd(a::AbstractVecOrMat; full::Bool = false)
    check_untracked("svd", a)
    # The squares of half-precision floats overflow too soon.
    eltype(a) <: Union{Float16,ComplexF16} && return Factorization{eltype(a)}(svd(widen.(a); full))
    check_finite(a)
    grid = float_matrix(reshape(a, size(a, 1), size(a, 2)))
    size(a, 1) >= size(a, 2) && return tall_svd(grid, full)
    return adjoint(tall_svd(Matrix(grid'), full))
end

function tall_svd(a::Matrix{T}, full::Bool) where {T}
    m, n = size(a)
    columns = sort!(rotated_columns(a); by = column -> norm(column[1:m]), rev = true)
    # The signs are arbitrary. These are the ones that LAPACK most often gives.
    isdiag(a) || map!(column -> real(column[1]) > 0 ? -column : column, columns, columns)
    values = real(T)[norm(column[1:m]) for column in columns]
    # A column that is all rounding error has no direction of its own.
    kept = count(value -> value > eps(real(T)) * values[1], values)
    left = T[columns[j][i] / values[j] for i in 1:m, j in 1:kept]
    width = full ? m : n
    kept < width && (left = [left qr(left).Q[:, kept+1:width]])
    return SVD{T,real(T),Matrix{T},Vector{real(T)}}(left, values, T[conj(columns[i][m+j]) for i in 1:n, j in 1:n])
end

"The singular values of a matrix, from the largest down."
svdvals(a::AbstractVecOrMat) = (check_finite(a); singular_values(a isa AbstractVector ? reshape(a, :, 1) : a))
svdvals(f::SVD) = f.S

svd(::AbstractMatrix, ::AbstractMatrix) = only_of_one_matrix("svd")
svdvals(::AbstractMatrix, ::AbstractMatrix) = only_of_one_matrix("svd")

"Like `svd`, but may overwrite the matrix."
svd!(a::AbstractVecOrMat; kw...) = svd(a; kw...)

"Like `svdvals`, but may overwrite the matrix."
svdvals!(a::AbstractVecOrMat) = svdvals(a)

Base.getproperty(f::SVD, name::Symbol) = name === :V ? getfield(f, :Vt)' : getfield(f, name)
factor_names(::SVD) = (:U, :S, :V, :Vt)
factors_of(f::SVD) = (f.U, f.S, f.V)
size(f::SVD) = (size(f.U, 1), size(f.Vt, 2))
adjoint(f::SVD) = typeof(f)(Matrix(f.V), f.S, Matrix(f.U'))
multiplied_out(f::SVD) = f.U[:, eachindex(f.S)] * (f.S .* f.Vt[eachindex(f.S), :])
show(io::IO, ::PlainText, f::SVD) =
    show_factors(io, f, "U factor" => f.U, "singular values" => f.S, "Vt factor" => f.Vt)

function solve!(f::SVD, b::Array)
    kept = 1:count(value -> value > eps(eltype(f.S)) * f.S[1], f.S)
    return f.Vt[kept, :]' * ((f.U[:, kept]' * b) ./ f.S[kept])
end

function inv(f::SVD)
    checksquare(f)
    0 in f.S && throw(SingularException(findfirst(iszero, f.S)))
    return f \ Matrix{eltype(f)}(I, size(f)...)
end

"`nullspace(a; atol, rtol)` has orthonormal columns that span the vectors which `a` takes to zero."
function nullspace(a::AbstractVecOrMat; atol::Real = 0, rtol::Real = default_rank_tolerance(a, atol))
    check_untracked("nullspace", a)
    f = svd(a; full = size(a, 1) < size(a, 2))
    return Matrix(f.Vt[rank(f; atol, rtol)+1:end, :]')
end

nullspace(a::AbstractVecOrMat, tolerance::Real) = nullspace(a; rtol = tolerance)

const MOST_JACOBI_SWEEPS = 60

# Jacobi's method: rotates pairs of columns until their first `m` elements are orthogonal.
function orthogonalize!(columns::Vector{<:Vector}, m::Int)
    for _ in 1:MOST_JACOBI_SWEEPS
        rotated = false
        for q in eachindex(columns), p in 1:q-1
            x, y = view(columns[p], 1:m), view(columns[q], 1:m)
            overlap = dot(x, y)
            # An overlap that has underflowed has too few digits to give a rotation.
            abs(overlap) > max(eps(real(eltype(x))) * norm(x) * norm(y), floatmin(real(eltype(x)))) || continue
            skew = real(dot(y, y) - dot(x, x)) / (2 * abs(overlap))
            tangent = copysign(one(skew), skew) / (abs(skew) + hypot(one(skew), skew))
            cosine = inv(hypot(one(tangent), tangent))
            rotate_pair!(columns[p], columns[q], cosine, tangent, conj(sign(overlap)))
            rotated = true
        end
        rotated || break
    end
    return columns
end

function rotate_pair!(xs::Vector, ys::Vector, cosine::Real, tangent::Real, phase::Number)
    for i in eachindex(xs, ys)
        x, y = xs[i], ys[i] * phase
        xs[i], ys[i] = cosine * (x - tangent * y), cosine * (tangent * x + y)
    end
end

float_columns(a::AbstractMatrix) = Vector{float(eltype(a))}[column for column in eachcol(a)]

singular_values(a::AbstractMatrix) = dense_singular_values(float_matrix(size(a, 1) < size(a, 2) ? permutedims(conj(a)) : a))

function dense_singular_values(a::Matrix)
    scale = binary_scale(a)
    return sort!([scale * norm(column) for column in orthogonalize!(float_columns(a / scale), size(a, 1))]; rev = true)
end

# Each is a left singular vector times its singular value, above the right one. The identity records the rotations.
function rotated_columns(a::Matrix)
    scale = binary_scale(a)
    columns = orthogonalize!(float_columns([a / scale; I(size(a, 2))]), size(a, 1))
    for column in columns, i in axes(a, 1)
        column[i] *= scale
    end
    return columns
end

"`pinv(a; atol, rtol)` is the pseudo-inverse. Singular values below either tolerance count as zero."
function pinv(a::AbstractMatrix; atol::Real = 0, rtol::Real = default_rank_tolerance(a, atol))
    return dense_pinv(float_matrix(a), atol, rtol)
end

pinv(a::AbstractMatrix, tolerance::Real) = pinv(a; rtol = tolerance)
pinv(v::AbstractVector, tolerance::Real = 0) = (norm(v) <= tolerance ? zero(v / 1) : v / real(dot(v, v)))'
pinv(row::RowVector, tolerance::Real = 0) = pinv(vec(collect(row')), tolerance)'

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
function rank(a::Union{AbstractVecOrMat,SVD}; atol::Real = 0, rtol::Real = default_rank_tolerance(a, atol))
    return 0 in size(a) ? 0 : count_significant(svdvals(a), atol, rtol)
end
rank(a::AbstractMatrix, tolerance::Real) = rank(a; rtol = tolerance)

default_rank_tolerance(a, atol::Real) = atol > 0 ? 0 : min(size(a, 1), size(a, 2)) * eps(real(float(eltype(a))))

# The largest size comes first.
count_significant(sizes::AbstractVector, atol::Real, rtol::Real) = count(x -> x > max(atol, rtol * sizes[1]), sizes)

"`cond(a, p = 2)` is the condition number of a matrix in the `p`-norm."
function cond(a::AbstractMatrix, p::Real = 2)
    isempty(a) && return zero(real(float(eltype(a)))) * checksquare(a)
    p == 2 || return iszero(det(a)) ? Inf : opnorm(a, p) * opnorm(inv(a), p)
    values = singular_values(a)
    return iszero(values[1]) ? oftype(values[1], Inf) : values[1] / values[end]
end

"`condskeel(a, [x,] p = Inf)` is Skeel's condition number of a matrix, which no scaling of its rows changes."
condskeel(a::AbstractMatrix, p::Real = Inf) = opnorm(abs.(inv(a)) * abs.(a), p)
condskeel(a::AbstractMatrix, x::AbstractVector, p::Real = Inf) =
    norm(abs.(inv(a)) * (abs.(a) * abs.(x)), p) / norm(x, p)
