# The rules for the functions of whole matrices that `LinearAlgebra` comes down to.

using LinearAlgebra
import LinearAlgebra: dense_product, dense_solve, dense_inverse, dense_determinant, dense_logabsdet
import LinearAlgebra: dense_pinv, dense_singular_values, rotated_columns, dense_hermitian_eigenvalues, hermitian_eigen

const Inexact = Union{IEEEFloat,Complex{<:IEEEFloat}}

# The bodies of these take shortcuts that hold at one point alone, so forward mode needs their rules too.
const Branching =
    Union{typeof(dense_determinant),typeof(dense_pinv),typeof(dense_singular_values),typeof(dense_hermitian_eigenvalues)}

is_own_rule(::Union{Branching,typeof(dense_product),typeof(dense_solve),typeof(dense_inverse),typeof(dense_logabsdet)}) = true

as_matrix(a::Array) = a isa Matrix ? a : reshape(a, size(a, 1), size(a, 2))

function rrule(::typeof(dense_product), a::Array{T}, b::Array{T}, extents::Dims) where {T<:IEEEFloat}
    function back(dy::Array{T})
        grid = reshape(dy, size(a, 1), size(b, 2))
        return nothing, @thunk(grid * as_matrix(b)'), @thunk(transposed_times(as_matrix(a), grid)), nothing
    end
    return dense_product(a, b, extents), back
end

# For one column, copying the transpose would take longer than the product.
function transposed_times(a::Matrix{T}, b::Matrix{T}) where {T}
    size(b, 2) == 1 || return a' * b
    product = zeros(T, size(a, 2))
    for j in eachindex(product)
        total = zero(T)
        @simd for i in axes(a, 1)
            total += a[i, j] * b[i]
        end
        product[j] = total
    end
    return product
end

function rrule(::typeof(dense_solve), a::Matrix{T}, b::Array{T}) where {T<:Inexact}
    x = dense_solve(a, b)
    function back(dx::Array{T})
        db = dense_solve(Matrix(a'), dx)
        return nothing, @thunk(system_tangent(a, map(as_matrix, (b, x, db, dx))...)), db
    end
    return x, back
end

# A tall system leaves a residual, and a wide one leaves directions free. Each adds a term, and one of low rank has both.
function system_tangent(a::Matrix, b::Matrix, x::Matrix, db::Matrix, dx::Matrix)
    da = -db * x'
    size(a, 1) == size(a, 2) && return da
    return da + out_of_line(rectangular_term, a, b, x, db, dx)::typeof(da)
end

function rectangular_term(a::Matrix, b::Matrix, x::Matrix, db::Matrix, dx::Matrix)
    return (b - a * x) * (a \ db)' + (a' \ x) * (dx - a' * db)'
end

function rrule(::typeof(dense_inverse), a::Matrix{<:Inexact})
    x = dense_inverse(a)
    return x, dx -> (nothing, -(x' * dx * x'))
end

function rrule(::typeof(dense_determinant), a::Matrix{<:Inexact})
    volume = dense_determinant(a)
    return volume, dy -> (nothing, dy .* conj.(cofactors(a, volume)))
end

function cofactors(a::Matrix{T}, volume::T) where {T}
    # The formula with the inverse has no finite terms at a singular matrix, and its derivative loses all digits near one.
    needs_minors = is_tracked(a) ? rank(ignore_derivatives(a); rtol = sqrt(eps(real(T)))) < size(a, 1) :
                   iszero(volume) && dense_logabsdet(a)[1] == -Inf
    needs_minors || return volume .* permutedims(dense_inverse(a))
    others(i) = [k for k in axes(a, 1) if k != i]
    return T[(-1)^(i + j) * dense_determinant(a[others(i), others(j)]) for i in axes(a, 1), j in axes(a, 2)]
end

function rrule(::typeof(dense_logabsdet), a::Matrix{<:IEEEFloat})
    return dense_logabsdet(a), dy -> (nothing, dy[1] .* dense_inverse(a)')
end

function rrule(::typeof(dense_pinv), a::Matrix{<:Inexact}, atol::Real, rtol::Real)
    x = dense_pinv(a, atol, rtol)
    function back(dx::Matrix)
        round(real(tr(a * x))) == minimum(size(a)) ||
            throw(ArgumentError("cannot differentiate `pinv` at a matrix without full rank, where it is not continuous"))
        return nothing, -x' * dx * x' + (I - a * x) * dx' * x * x' + x' * x * dx' * (I - x * a), nothing, nothing
    end
    return x, back
end

function rrule(::typeof(dense_singular_values), a::Matrix{<:Inexact})
    is_tracked(a) && throw(ArgumentError("cannot differentiate `opnorm` or `cond` twice in the 2-norm"))
    function back(dy::Vector)
        m, da = size(a, 1), zero(a)
        columns = sort!(rotated_columns(a); by = column -> norm(column[1:m]), rev = true)
        for (column, slope) in zip(columns, dy)
            left, right = column[1:m], column[m+1:end]
            iszero(left) || (da .+= slope / norm(left) .* left .* right')
        end
        return nothing, da
    end
    return dense_singular_values(a), back
end

function rrule(::typeof(dense_hermitian_eigenvalues), a::Matrix{<:Inexact})
    is_tracked(a) && throw(ArgumentError("cannot differentiate `eigvals` twice"))
    values, vectors = hermitian_eigen(a)
    return values, dy -> (nothing, vectors * (dy .* vectors'))
end
