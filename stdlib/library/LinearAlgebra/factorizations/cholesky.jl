# The Cholesky factorization of a positive definite matrix into a triangle and its adjoint.

export Cholesky, cholesky, cholesky!, isposdef, isposdef!, PosDefException
export lowrankupdate, lowrankupdate!, lowrankdowndate, lowrankdowndate!

"What `cholesky` gives: `L * U` is the matrix, and `L` is `U'`. It destructures into `L` and `U`."
struct Cholesky{T,M<:AbstractMatrix{T}} <: Factorization{T}
    # The triangle that `uplo` names holds its factor.
    factors::M
    uplo::Char
    info::Int
end

Cholesky(factors::AbstractMatrix{T}, uplo::Union{Symbol,Char}, info::Integer) where {T} =
    Cholesky{T,typeof(factors)}(factors, side_letter(Symbol(uplo)), info)
Cholesky(upper::UpperTriangular) = Cholesky(upper.data, 'U', 0)
Cholesky(lower::LowerTriangular) = Cholesky(lower.data, 'L', 0)

"The first `info` rows and columns of a matrix are not positive definite. If `info` is -1, it is not Hermitian."
struct PosDefException <: Exception
    info::Int
end

Base.showerror(io::IO, e::PosDefException) =
    print(io, "PosDefException: matrix is not ", e.info == -1 ? "Hermitian" : "positive definite",
        "; Factorization failed.")

"""
    cholesky(a; check = true)
    cholesky(a, RowMaximum(); tol = 0, check = true)

Factorizes a Hermitian, positive definite matrix as `U' * U`. With `check`, any other throws `PosDefException`.
With `RowMaximum()` the matrix may be semidefinite, and what remains once no pivot exceeds `tol` counts as zero.
"""
function cholesky(given::AbstractMatrix, ::NoPivot = NoPivot(); check::Bool = true)
    checksquare(given)
    a = Matrix{float(number_type(given))}(given)
    info = ishermitian(given) ? factor_upper!(a) : -1
    check && info != 0 && throw(PosDefException(info))
    isdiag_by_type(given) && return Cholesky(Diagonal(a), 'U', info)
    return given isa Mirrored && given.uplo == 'L' ? Cholesky(Matrix(a'), 'L', info) : Cholesky(a, 'U', info)
end

cholesky(f::Cholesky) = f

isdiag_by_type(a::AbstractMatrix) = (a isa Mirrored ? a.data : a) isa Diagonal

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

"Like `isposdef`, but stores the Cholesky factor in the matrix."
isposdef!(a::AbstractMatrix) = ishermitian(a) && issuccess(cholesky!(a; check = false))

"`lowrankupdate(f, v)` is the Cholesky factorization of `Matrix(f) + v * v'`, in quadratic time."
lowrankupdate(f::Cholesky, v::AbstractVector) = lowrankupdate!(copy(f), Vector{eltype(f)}(v))

"`lowrankdowndate(f, v)` is the Cholesky factorization of `Matrix(f) - v * v'`, in quadratic time."
lowrankdowndate(f::Cholesky, v::AbstractVector) = lowrankdowndate!(copy(f), Vector{eltype(f)}(v))

"Like `lowrankupdate`, but changes the factorization and overwrites the vector."
lowrankupdate!(f::Cholesky, v::AbstractVector) = add_outer_product!(f, v, 1)

"Like `lowrankdowndate`, but changes the factorization and overwrites the vector."
lowrankdowndate!(f::Cholesky, v::AbstractVector) = add_outer_product!(f, v, -1)

# Each step rotates one element of `v` into the diagonal. The rotation is hyperbolic if the `weight` is -1.
function add_outer_product!(f::Cholesky, v::AbstractVector, weight::Int)
    check_rows(size(f, 1), v)
    lower = f.uplo == 'L' ? f.factors : f.factors'
    for k in eachindex(v)
        old = real(lower[k, k])
        square = old^2 + weight * abs2(v[k])
        square > 0 || throw(PosDefException(k))
        lower[k, k] = sqrt(square)
        c, s = sqrt(square) / old, v[k] / old
        for i in k+1:length(v)
            lower[i, k] = (lower[i, k] + weight * conj(s) * v[i]) / c
            v[i] = c * v[i] - s * lower[i, k]
        end
    end
    return f
end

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

factor_names(::Cholesky) = (:U, :L, :UL)
factors_of(f::Cholesky) = (f.L, f.U)
size(f::Cholesky) = size(f.factors)
adjoint(f::Cholesky) = f
multiplied_out(f::Cholesky) = f.L * f.U
issuccess(f::Cholesky) = f.info == 0
det(f::Cholesky) = prod(abs2, real(diag(f.factors)); init = one(real(eltype(f))))
logdet(f::Cholesky) = 2 * sum(log.(real(diag(f.factors))))
logabsdet(f::Cholesky) = (logdet(f), one(eltype(f)))
inv(f::Cholesky{T}) where {T} = Matrix(Hermitian(f \ Matrix{T}(I, size(f)...)))
inv(f::Cholesky{<:Any,<:Diagonal}) = inv(multiplied_out(f))
tr(f::Cholesky) = sum(abs2, f.UL)
diag(f::Cholesky, k::Integer = 0) = diag(Matrix(f), k)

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
