# The Cholesky factorization that takes the largest pivot first, and so finds the rank of a semidefinite matrix.

export CholeskyPivoted, RankDeficientException

"What `cholesky(a, RowMaximum())` gives: `L * U` is `a[p, p]`. It destructures into `L` and `U`."
struct CholeskyPivoted{T,M<:AbstractMatrix{T},P<:AbstractVector{Int}} <: Factorization{T}
    factors::M
    uplo::Char
    piv::P
    rank::Int
    tol::Real
    # 1 if the rank is not full, and -1 if the matrix is not Hermitian.
    info::Int
end

"A matrix has dependent columns."
struct RankDeficientException <: Exception
    info::Int
end

function cholesky(given::AbstractMatrix, ::RowMaximum; tol::Real = 0.0, check::Bool = true)
    n = checksquare(given)
    a, order = Matrix{float(number_type(given))}(given), collect(1:n)
    rank = ishermitian(given) ? factor_pivoted!(a, order, tol) : 0
    info = !ishermitian(given) ? -1 : Int(rank < n)
    check && info != 0 && throw(info < 0 ? PosDefException(info) : RankDeficientException(info))
    is_lower = given isa Mirrored && given.uplo == 'L'
    return CholeskyPivoted(is_lower ? Matrix(a') : a, is_lower ? 'L' : 'U', order, rank, tol, info)
end

# Replaces the upper triangle by U, reorders `order` as it does the rows and columns, and gives the rank.
function factor_pivoted!(a::Matrix{T}, order::Vector{Int}, tol::Real) where {T}
    n = size(a, 1)
    # A negative tolerance asks for the usual one.
    least = tol < 0 ? n * eps(real(T)) * maximum(real, diag(a); init = zero(real(T))) : tol
    for k in 1:n
        pivot = argmax(i -> real(a[i, i]), k:n)
        real(a[pivot, pivot]) > least || return k - 1
        swap_rows!(order, k, pivot)
        swap_rows!(a, k, pivot)
        a[:, [k, pivot]] = a[:, [pivot, k]]
        a[k, k] = sqrt(real(a[k, k]))
        a[k, k+1:n] /= real(a[k, k])
        a[k+1:n, k] = conj(a[k, k+1:n])
        foreach(j -> subtract_multiple!(a, j, a[k, j], a, k, k+1:n), k+1:n)
    end
    return n
end

unpivoted(f::CholeskyPivoted) = Cholesky(getfield(f, :factors), getfield(f, :uplo), 0)

function Base.getproperty(f::CholeskyPivoted, name::Symbol)
    name in (:U, :L) && return getproperty(unpivoted(f), name)
    name === :p && return getfield(f, :piv)
    name === :P && return Matrix{eltype(f)}(I, size(f)...)[:, getfield(f, :piv)]
    return getfield(f, name)
end

factor_names(::CholeskyPivoted) = (:U, :L, :p, :P)
factors_of(f::CholeskyPivoted) = (f.L, f.U)
size(f::CholeskyPivoted) = size(f.factors)
adjoint(f::CholeskyPivoted) = f
multiplied_out(f::CholeskyPivoted) = (upper = f.U[1:f.rank, invperm(f.p)]; upper' * upper)
rank(f::CholeskyPivoted) = f.rank
issuccess(f::CholeskyPivoted) = f.info == 0
isposdef(f::CholeskyPivoted) = issuccess(f)
det(f::CholeskyPivoted) = issuccess(f) ? det(unpivoted(f)) : zero(real(eltype(f)))
logdet(f::CholeskyPivoted) = issuccess(f) ? logdet(unpivoted(f)) : log(det(f))
logabsdet(f::CholeskyPivoted) = (logdet(f), one(eltype(f)))
solve!(f::CholeskyPivoted, b::Array) = rows_in_order(solve!(unpivoted(f), rows_in_order(b, f.p)), invperm(f.p))

function show(io::IO, ::PlainText, f::CholeskyPivoted)
    show_factors(io, f, "$(f.uplo) factor with rank $(f.rank)" => unpivoted(f).UL, "permutation" => f.p)
end
