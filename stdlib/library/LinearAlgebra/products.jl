# Products of vectors and matrices, and norms.

export dot, ⋅, cross, ×, mul!, lmul!, rmul!, axpy!, axpby!, norm, opnorm, normalize, normalize!

"The sum of the products of matching elements, of which those of `x` are conjugated. `dot(x, a, y)` is `dot(x, a * y)`."
dot(x::Real, y::Number) = @shown x * y
dot(x::Number, y::Number) = @shown conj(x) * y
dot(x, a, y) = dot(x, a * y)

# A character iterates over itself, so the method for collections would never end.
dot(x::AbstractChar, y) = throw(ArgumentError("cannot take a dot product of the character $(repr(x))"))
dot(x::Number, y::AbstractChar) = dot(y, x)

function dot(x, y)
    length(x) == length(y) ||
        throw(DimensionMismatch("the lengths of the vectors, $(length(x)) and $(length(y)), must match"))
    isempty(x) && return zero(eltype(x)) * zero(eltype(y))
    suits_dot_kernel(x, y) && return kernel_dot(x, y)
    return fold_items(Dotting(), Adding(), zip(x, y), NoInit())
end

# Overlays can't see the arithmetic within a kernel.
is_arithmetic_observed() = is_observed(+) || is_observed(*)

const SHORTEST_FOR_DOT_KERNEL = 64

suits_dot_kernel(x, y) = false
suits_dot_kernel(x::Contiguous{T}, ::Contiguous{T}) where {T<:Union{Float32,Float64}} =
    !is_arithmetic_observed() && length(x) >= SHORTEST_FOR_DOT_KERNEL

kernel_dot(x::Contiguous, y::Contiguous) =
    array_dot(parent(x), items_before(x) + 1, parent(y), items_before(y) + 1, length(x))

struct Dotting end
Base.applied(::Dotting, pair::Tuple) = dot(pair[1], pair[2])

"Another name for `dot`."
const ⋅ = dot

"The cross product of two vectors of length 3."
function cross(a::AbstractVector, b::AbstractVector)
    length(a) == length(b) == 3 || throw(DimensionMismatch("cross product is only defined for vectors of length 3"))
    a1, a2, a3 = a
    b1, b2, b3 = b
    return [@shown(a2 * b3 - a3 * b2), @shown(a3 * b1 - a1 * b3), @shown(a1 * b2 - a2 * b1)]
end

"Another name for `cross`."
const × = cross

*(a::AbstractMatrix, b::AbstractMatrix) = product_of(a, b, (size(a, 1), size(b, 2)))
*(a::AbstractMatrix, v::AbstractVector) = product_of(a, v, (size(a, 1),))
*(v::AbstractVector, b::AbstractMatrix) = product_of(v, b, (length(v), size(b, 2)))
*(row::RowVector, v::AbstractVector) = product_of(row, v, (1,))[1]
*(row::RowVector, b::AbstractMatrix) = swapped_like(row, swapped_like(row, b) * row.parent)

function product_of(a::AbstractVecOrMat, b::AbstractVecOrMat, dims::Dims)
    size(a, 2) == size(b, 1) || throw(DimensionMismatch("cannot multiply arrays of sizes $(size(a)) and $(size(b))"))
    A, B = eltype(a), eltype(b)
    if a isa Banded && B <: Number
        return reshape([sum(k -> a[i, k] * b[k, j], band(a, i)) for i in axes(a, 1), j in axes(b, 2)], dims)
    elseif b isa Banded && A <: Number
        return [sum(k -> a[i, k] * b[k, j], band(b, j)) for i in axes(a, 1), j in axes(b, 2)]
    end
    # Each row of a transposed matrix lies together in memory, so it needs no copy.
    if a isa Swapped{A,Matrix{A}} && b isa AbstractVector && suits_dot_kernel(b, a.parent)
        return [kernel_dot(column, b) for column in eachcol(a.parent)]
    end
    if A <: Number && B <: Number && isconcretetype(A) && isconcretetype(B)
        return made_like(b, dense_product(dense(a), dense(b), dims))
    end
    sums = [sum(a[i, k] * b[k, j] for k in axes(a, 2)) for i in axes(a, 1), j in axes(b, 2)]
    return reshape(A === Any || B === Any ? Array{Any}(sums) : sums, dims)
end

# The places in a row or a column that need not be zero.
band(a::Banded, i::Int) = a isa Diagonal ? (i:i) : (max(i - 1, 1):min(i + 1, size(a, 1)))

function dense_product(a::Array{A}, b::Array{B}, dims::Dims) where {A,B}
    T = typeof(zero(A) * zero(B) + zero(A) * zero(B))
    return store_product!(Array{T}(undef, dims), a, b)
end

store_product!(dest::Array, a::Array, b::Array) =
    suits_kernel(a, b) ? add_matrix_product!(fill!(dest, 0), a, b) : multiply_into!(dest, a, b)

# Below this, preparing the operands for the kernel takes longer than a loop.
const SHORTEST_SIDE_FOR_KERNEL = 8

suits_kernel(a, b) = false
suits_kernel(a::AbstractMatrix{T}, b::AbstractMatrix{T}) where {T<:Union{Float32,Float64}} =
    !is_arithmetic_observed() && min(size(a)..., size(b, 2)) >= SHORTEST_SIDE_FOR_KERNEL

dense(a::AbstractArray) = a isa Array ? a : Array(a)

# The innermost loop runs down columns, which lie together in memory.
function multiply_into!(dest::Array{T}, a::Array, b::Array) where {T}
    rows, inner = size(a, 1), size(a, 2)
    inner == 0 && return fill!(dest, zero(T))
    for j in 0:size(b, 2)-1
        factor = b[j*inner+1]
        for i in 1:rows
            x = a[i]
            dest[j*rows+i] = @shown x * factor
        end
        for k in 1:4:inner-4
            add_four_columns!(dest, j * rows, a, k * rows, rows, b, j * inner + k)
        end
        for k in inner-(inner-1)%4:inner-1
            factor = b[j*inner+(k+1)]
            for i in 1:rows
                total, x = dest[j*rows+i], a[k*rows+i]
                dest[j*rows+i] = @shown total + x * factor
            end
        end
    end
    return dest
end

# Taking several columns in one pass saves most of the loads and stores of `dest`.
function add_four_columns!(dest::Array, at::Int, a::Array, from::Int, rows::Int, factors::Array, before::Int)
    p, q, r, s = factors[before+1], factors[before+2], factors[before+3], factors[before+4]
    second, third, fourth = from + rows, from + 2rows, from + 3rows
    for i in 1:rows
        total, w, x, y, z = dest[at+i], a[from+i], a[second+i], a[third+i], a[fourth+i]
        dest[at+i] = @shown (((total + w * p) + x * q) + y * r) + z * s
    end
end

"`mul!(c, a, b, α = 1, β = 0)` stores `a * b * α + c * β` in `c`."
mul!(dest::AbstractArray, a, b) = store_result!(dest, a * b)
function mul!(dest::Array{T,N}, a::Matrix{T}, b::Array{T,N}) where {T<:Union{Int,Float32,Float64},N}
    fits = N in (1, 2) && size(a, 2) == size(b, 1) && size(dest) == (size(a, 1), Base.tail(size(b))...)
    is_operand = dest === a || dest === b || Base.are_reshapes(dest, a) || Base.are_reshapes(dest, b)
    return fits && !is_operand && !is_arithmetic_observed() ? store_product!(dest, a, b) : store_result!(dest, a * b)
end
mul!(dest::AbstractArray, a, b, α::Number, β::Number) =
    iszero(β) && !is_tracked(β) ? mul!(dest, a * b, α) : axpby!(α, a * b, β, dest)

store_result!(dest::AbstractArray, result::AbstractArray) = (common_size(dest, result); copyto!(dest, result))

"Replaces `b` by `a * b`."
lmul!(a, b::AbstractArray) = mul!(b, a, b)

"Replaces `a` by `a * b`."
rmul!(a::AbstractArray, b) = mul!(a, a, b)

"Replaces `y` by `x * α + y`. `axpy!(α, x, from, y, to)` does so for the elements at those indices."
axpy!(α, x::AbstractArray, y::AbstractArray) = (common_size(x, y); y .+= x .* as_scalar(α))
function axpy!(α, x::AbstractArray, from::AbstractArray{<:Integer}, y::AbstractArray, to::AbstractArray{<:Integer})
    axpy!(α, view(x, vec(from)), view(y, vec(to)))
    return y
end

"Replaces `y` by `x * α + y * β`."
axpby!(α, x::AbstractArray, β, y::AbstractArray) = (common_size(x, y); y .= x .* as_scalar(α) .+ y .* as_scalar(β))

as_scalar(x) = x isa Number ? x : Ref(x)

Base.muladd(a::AbstractMatrix, b::AbstractVecOrMat, z::Union{Number,AbstractArray}) = a * b .+ z

Base.kron(x::Number, y) = x * y
Base.kron(a::AbstractVecOrMat, x::Number) = a * x
Base.kron(a::AbstractVector, b::AbstractVector) = vec([x * y for y in b, x in a])
Base.kron(a::RowVector, b::RowVector) = swapped_like(a, kron(a.parent, vec(swapped_like(a, b))))
Base.kron(a, b, c, others...) = kron(kron(a, b), c, others...)

function Base.kron(a::AbstractVecOrMat, b::AbstractVecOrMat)
    terms = [a[i, j] * b[k, l] for k in axes(b, 1), i in axes(a, 1), l in axes(b, 2), j in axes(a, 2)]
    return reshape(terms, size(a, 1) * size(b, 1), size(a, 2) * size(b, 2))
end

Base.kron!(dest::AbstractVecOrMat, a, b) = store_result!(dest, kron(a, b))

"`norm(items, p = 2)` is the `p`-norm of the items taken as one vector."
norm(x::Number, p::Real = 2) = p == 0 && !isnan(x) ? oftype(abs(float(x)), !iszero(x)) : abs(float(x))
norm(::Missing, p::Real = 2) = missing

# A character iterates over itself, so the method for collections would never end.
norm(c::AbstractChar, p::Real = 2) = throw(ArgumentError("cannot take the norm of the character $(repr(c))"))

function norm(items, p::Real = 2)
    isempty(items) && return eltype(items) <: Number ? norm(zero(eltype(items))) : 0.0
    p == 2 && return euclidean_norm(items)
    sizes = [norm(x) for x in items]
    (p == 1 || any(ismissing, sizes)) && return sum(sizes)
    isinf(p) && return p > 0 ? maximum(sizes) : minimum(sizes)
    p == 0 && return sum(norm.(sizes, 0))
    total, root = sum(sizes .^ p), inv(oftype(first(sizes), p))
    scale = p > 0 ? maximum(sizes) : minimum(sizes)
    return needs_scaling(total) && 0 < scale < Inf ? scale * sum((sizes ./ scale) .^ p)^root : total^root
end

# Whether a sum of powers has overflowed or lost its digits.
needs_scaling(total) = total isa IEEEFloat && !(floatmin(total) / eps(typeof(total)) < total < Inf)

struct Squaring end
Base.applied(::Squaring, x) = x isa Number ? abs2(float(x)) : abs2(norm(x))

function euclidean_norm(items)
    has_kernel = suits_dot_kernel(items, items)
    squares = has_kernel ? kernel_dot(items, items) : fold_items(Squaring(), Adding(), items, NoInit())
    needs_scaling(squares) || return @shown sqrt(squares)
    scale = maximum([norm(x) for x in items])
    iszero(scale) && return zero(scale)
    return !isfinite(scale) ? scale : scale * sqrt(sum([abs2(norm(x) / scale) for x in items]))
end

"`opnorm(a, p = 2)` is the most by which a matrix stretches a vector in the `p`-norm, for `p` of 1, 2 or `Inf`."
function opnorm(a::AbstractMatrix, p::Real = 2)
    p == 2 && return maximum(singular_values(a); init = 0.0)
    p == 1 || p == Inf || throw(ArgumentError("invalid p-norm p=$p. Valid: 1, 2, Inf"))
    return isempty(a) ? norm(a) : maximum(sum(norm.(a); dims = p == 1 ? 1 : 2))
end

"`normalize(a, p = 2)` is `a` scaled to a norm of 1."
function normalize(a::AbstractArray, p::Real = 2)
    sample = isempty(a) || eltype(a) <: Number ? zero(eltype(a)) : first(a)
    return normalize!(copyto!(similar(a, typeof(sample / norm(a, p))), a), p)
end
normalize(x::Number, p::Real = 2) = x / norm(x, p)

"Like `normalize`, in place."
function normalize!(a::AbstractArray, p::Real = 2)
    size = norm(a, p)
    return isfinite(inv(size)) ? a .*= inv(size) : a ./= size
end

function isapprox(a::AbstractArray, b::AbstractArray; atol::Real = 0, rtol::Real = array_tolerance(a, b, atol),
    nans::Bool = false, norm = norm)
    gap = norm(a - b)
    isfinite(gap) && return gap <= max(atol, rtol * max(norm(a), norm(b)))
    return all(isapprox.(a, b; atol, rtol, nans))
end

array_tolerance(a::AbstractArray, b::AbstractArray, atol::Real) =
    atol > 0 ? 0.0 : max(leaf_tolerance(a), leaf_tolerance(b))

leaf_tolerance(x::Number) = relative_tolerance(real(x))
leaf_tolerance(c::AbstractChar) = throw(MethodError(isapprox, (c, c)))
leaf_tolerance(items) =
    isempty(items) ? 0.0 : isconcretetype(eltype(items)) ? leaf_tolerance(first(items)) : maximum(leaf_tolerance, items)
