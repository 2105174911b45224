# Gaussian elimination, which factorizes a matrix into a lower and an upper triangle.

export LU, lu, lu!, ZeroPivotException

"What `lu` gives: `L * U` is `a[p, :]`, or `P * a`. It destructures into `L`, `U` and `p`."
struct LU{T,M<:AbstractMatrix{T},P<:AbstractVector{Int}} <: Factorization{T}
    # U, and below it L without its diagonal of ones.
    factors::M
    # The row that each step swapped with its own.
    ipiv::P
    # The first step whose pivot was zero, or 0. It is negated if rows could not be swapped.
    info::Int
end

"Elimination without row swaps met a zero in column `info` of the diagonal."
struct ZeroPivotException <: Exception
    info::Int
end

Base.showerror(io::IO, ::ZeroPivotException) = print(io, "ZeroPivotException: factorization encountered one or more ",
    "zero pivots. Consider switching to a pivoted LU factorization.")

"""
    lu(a, pivot = RowMaximum(); check = true, allowsingular = false)

Factorizes a matrix into a lower and an upper triangle. With `check`, a singular matrix throws `SingularException`.
"""
function lu(a::AbstractMatrix, pivot::RowPivoting = lupivottype(eltype(a)); check::Bool = true,
    allowsingular::Bool = false)
    check && pivot isa RowMaximum && eltype(a) <: Union{AbstractFloat,Complex} && check_finite(a)
    f = eliminate(quotient_matrix(a), pivot)
    check && !issuccess(f; allowsingular) && throw(f.info < 0 ? ZeroPivotException(-f.info) : SingularException(f.info))
    return f
end

lu(f::LU) = f

"Like `lu`, but stores the factors in the matrix."
lu!(a::AbstractMatrix, pivot...; kw...) = (f = lu(a, pivot...; kw...); copyto!(a, f.factors); f)

function eliminate(given::Matrix{T}, strategy::RowPivoting = lupivottype(T)) where {T}
    m, n = size(given)
    a, swaps, info = copy(given), collect(1:min(m, n)), 0
    for k in eachindex(swaps)
        pivot = pivot_row(a, k, strategy)
        if iszero(a[pivot, k])
            info == 0 && (info = strategy isa NoPivot ? -k : k)
            continue
        end
        swaps[k] = pivot
        swap_rows!(a, k, pivot)
        reciprocal = inv(a[k, k])
        for i in k+1:m
            a[i, k] *= reciprocal
        end
        for j in k+1:n
            subtract_multiple!(a, j, a[k, j], a, k, k+1:m)
        end
    end
    return LU{T,Matrix{T},Vector{Int}}(a, swaps, info)
end

"`LinearAlgebra.lupivottype(T)` is how `lu` picks its pivots. A type that has no order may ask for `RowNonZero()`."
lupivottype(::Type) = RowMaximum()

pivot_row(::Matrix, k::Int, ::NoPivot) = k
pivot_row(a::Matrix, k::Int, ::RowNonZero) = something(findnext(!iszero, view(a, :, k), k), k)
function pivot_row(a::Matrix, k::Int, ::RowMaximum)
    pivot = k
    for i in k+1:size(a, 1)
        pivot_size(a[i, k]) > pivot_size(a[pivot, k]) && (pivot = i)
    end
    return pivot
end

# LAPACK measures complex numbers so, and the order of the rows depends on it.
pivot_size(x) = x isa Complex ? abs(x.re) + abs(x.im) : abs(x)

function swap_rows!(a::Array, i::Int, k::Int)
    i == k && return nothing
    for j in axes(a, 2)
        a[i, j], a[k, j] = a[k, j], a[i, j]
    end
end

function permute_rows!(x::Array, swaps::Vector{Int})
    for k in eachindex(swaps)
        swap_rows!(x, k, swaps[k])
    end
    return x
end

@inline function Base.getproperty(f::LU, name::Symbol)
    name === :L && return lower_factor(getfield(f, :factors))
    name === :U && return upper_factor(getfield(f, :factors))
    name === :p && return row_order(f)
    name === :P && return Matrix{eltype(f)}(I, size(f, 1), size(f, 1))[row_order(f), :]
    return getfield(f, name)
end

lower_factor(a::Matrix{T}) where {T} =
    T[i > j ? a[i, j] : i == j ? one(T) : zero(T) for i in axes(a, 1), j in 1:minimum(size(a))]
upper_factor(a::Matrix) = triu!(a[1:minimum(size(a)), :])
row_order(f::LU) = permute_rows!(collect(1:size(f, 1)), getfield(f, :ipiv))

factor_names(::LU) = (:L, :U, :p, :P)
factors_of(f::LU) = (f.L, f.U, f.p)
conjugated(f::LU) = LU(conj(f.factors), f.ipiv, f.info)
transpose(f::LU{<:Complex}) = conjugated(f)'
transpose(f::AdjointFactorization{<:Complex,<:LU}) = conjugated(f.parent)
size(f::LU) = size(getfield(f, :factors))
multiplied_out(f::LU) = (f.L * f.U)[invperm(f.p), :]
issuccess(f::LU; allowsingular::Bool = false) = f.info == 0 || allowsingular && f.info > 0

function show(io::IO, ::PlainText, f::LU)
    f.info < 0 && return print(io, "Failed factorization of type ", typeof(f))
    show_factors(io, f, "L factor" => f.L, (f.info > 0 ? "U factor (rank-deficient)" : "U factor") => f.U)
end

function solve!(f::LU, x::Array)
    factors, n = getfield(f, :factors), checksquare(f)
    permute_rows!(x, getfield(f, :ipiv))
    for j in axes(x, 2), k in 1:n
        subtract_multiple!(x, j, x[k, j], factors, k, k+1:n)
    end
    return substitute_back!(x, factors)
end

# Inverts U, and then solves `X * L = inv(U)`. That is the order of LAPACK, so small results agree with it to the bit.
function inv(f::LU)
    factors, n = getfield(f, :factors), checksquare(f)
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
    return x[:, invperm(row_order(f))]
end

has_odd_swaps(f::LU) = isodd(count(k -> getfield(f, :ipiv)[k] != k, 1:size(f, 1)))
pivots_of(f::LU) = (checksquare(f); diag(getfield(f, :factors)))

function det(f::LU)
    volume = prod(pivots_of(f))
    return has_odd_swaps(f) && !iszero(volume) ? -volume : volume
end

function logabsdet(f::LU)
    pivots = pivots_of(f)
    return sum(log.(abs.(pivots))), prod(sign.(pivots)) * (has_odd_swaps(f) ? -1 : 1)
end
