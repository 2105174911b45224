# The Cholesky factorization of a positive definite matrix into a triangle and its adjoint.

export Cholesky, cholesky, cholesky!, isposdef, PosDefException

"What `cholesky` gives: `L * U` is the matrix, and `L` is `U'`. It destructures into `L` and `U`."
struct Cholesky{T,M<:AbstractMatrix{T}} <: Factorization{T}
    # The triangle that `uplo` names holds its factor.
    factors::M
    uplo::Char
    info::Int
end

"The first `info` rows and columns of a matrix are not positive definite. If `info` is -1, it is not Hermitian."
struct PosDefException <: Exception
    info::Int
end

Base.showerror(io::IO, e::PosDefException) =
    print(io, "PosDefException: matrix is not ", e.info == -1 ? "Hermitian" : "positive definite",
        "; Factorization failed.")

"""
    cholesky(a; check = true)

Factorizes a Hermitian, positive definite matrix as `U' * U`. With `check`, any other throws `PosDefException`.
"""
function cholesky(given::AbstractMatrix, ::NoPivot = NoPivot(); check::Bool = true)
    checksquare(given)
    a = Matrix{float(number_type(given))}(given)
    info = ishermitian(given) ? factor_upper!(a) : -1
    check && info != 0 && throw(PosDefException(info))
    given isa Diagonal && return Cholesky(Diagonal(a), 'U', info)
    return given isa Mirrored && given.uplo == 'L' ? Cholesky(Matrix(a'), 'L', info) : Cholesky(a, 'U', info)
end

"Like `cholesky`, but stores the factor in the matrix."
function cholesky!(a::AbstractMatrix, pivot...; kw...)
    f = cholesky(a, pivot...; kw...)
    copyto!(a isa Mirrored ? a.data : a, f.factors)
    return f
end

# Replaces the upper triangle by U. Returns the column at which that failed, or 0.
function factor_upper!(a::Matrix)
    for j in axes(a, 2), i in 1:j
        rest = a[i, j]
        for k in 1:i-1
            x, y = conj(a[k, i]), a[k, j]
            rest = @shown rest - x * y
        end
        if i == j && !(real(rest) > 0)
            a[j, j] = rest
            return j
        end
        a[i, j] = i == j ? sqrt(real(rest)) : rest * inv(real(a[i, i]))
    end
    return 0
end

"Whether a matrix is Hermitian and positive definite."
isposdef(a::AbstractMatrix) = ishermitian(a) && issuccess(cholesky(a; check = false))
isposdef(f::Cholesky) = issuccess(f)

@inline function Base.getproperty(f::Cholesky, name::Symbol)
    name === :U && return triangle_of(UpperTriangular, f, 'U')
    name === :L && return triangle_of(LowerTriangular, f, 'L')
    name === :UL && return getproperty(f, Symbol(getfield(f, :uplo)))
    return getfield(f, name)
end

function triangle_of(::Type{Triangle}, f::Cholesky, side::Char) where {Triangle}
    factors = getfield(f, :factors)
    return factors isa Diagonal ? factors : Triangle(getfield(f, :uplo) == side ? factors : Matrix(factors'))
end

Base.propertynames(::Cholesky) = (:U, :L, :UL)
factors_of(f::Cholesky) = (f.L, f.U)
size(f::Cholesky) = size(f.factors)
adjoint(f::Cholesky) = f
multiplied_out(f::Cholesky) = f.L * f.U
issuccess(f::Cholesky) = f.info == 0
det(f::Cholesky) = prod(abs2, real(diag(f.factors)); init = one(real(eltype(f))))
logdet(f::Cholesky) = 2 * sum(log.(real(diag(f.factors))))
logabsdet(f::Cholesky) = (logdet(f), one(eltype(f)))
inv(f::Cholesky{T}) where {T} = Matrix(Hermitian(f \ Matrix{T}(I, size(f)...)))

function show(io::IO, ::PlainText, f::Cholesky)
    issuccess(f) || return print(io, "Failed factorization of type ", typeof(f))
    show_factors(io, f, "$(f.uplo) factor" => f.UL)
end

function solve!(f::Cholesky, x::Array)
    upper = f.uplo == 'U' ? dense(f.factors) : Matrix(f.factors')
    for j in axes(x, 2), i in axes(x, 1)
        for k in 1:i-1
            x[i, j] -= conj(upper[k, i]) * x[k, j]
        end
        x[i, j] /= upper[i, i]
    end
    return substitute_back!(x, upper)
end
