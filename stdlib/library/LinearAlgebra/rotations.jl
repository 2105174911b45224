# Rotations and reflections in a plane.

export givens, rotate!, reflect!

# Rotates the coordinates `i1` and `i2` by the cosine `c` and the sine `s`.
struct Givens{T}
    i1::Int
    i2::Int
    c::T
    s::T
end

"""
    givens(f, g, i1, i2)
    givens(x, i1, i2)
    givens(a, i1, i2, j)

A rotation `G` and a number `r`, such that `G` takes `f` and `g` at the places `i1` and `i2` to `r` and zero. The two
numbers may be taken from a vector, or from column `j` of a matrix.
"""
function givens(upper::Number, lower::Number, i1::Integer, i2::Integer)
    i1 == i2 && throw(ArgumentError("the two places must differ"))
    f, g = promote(float(upper), float(lower))
    r = iszero(g) ? f : hypot(f, g) * (iszero(f) ? (g isa Real ? sign(g) : one(g)) : rotated_sign(f, g))
    c, s = iszero(g) ? (one(f), zero(f)) : (oftype(f, real(f / r)), conj(g / r))
    return (i1 < i2 ? Givens(i1, i2, c, s) : Givens(i2, i1, c, -conj(s))), r
end
givens(x::AbstractVector, i1::Integer, i2::Integer) = givens(x[i1], x[i2], i1, i2)
givens(a::AbstractMatrix, i1::Integer, i2::Integer, j::Integer) = givens(a[i1, j], a[i2, j], i1, i2)

# The direction that LAPACK gives the result.
rotated_sign(f::Number, g::Number) = f isa Real && abs(f) <= abs(g) ? one(f) : sign(f)

function getindex(g::Givens{T}, i::Integer, j::Integer) where {T}
    i == j && return i in (g.i1, g.i2) ? g.c : one(T)
    return (i, j) == (g.i1, g.i2) ? g.s : (j, i) == (g.i1, g.i2) ? -conj(g.s) : zero(T)
end

adjoint(g::Givens) = Givens(g.i1, g.i2, g.c, -g.s)
lmul!(g::Givens, a::AbstractVecOrMat) = (rotate!(view(a, g.i1, :), view(a, g.i2, :), g.c, g.s); a)
rmul!(a::AbstractMatrix, g::Givens) = (rotate!(view(a, :, g.i1), view(a, :, g.i2), g.c, -conj(g.s)); a)
*(g::Givens{T}, a::AbstractVecOrMat) where {T} = lmul!(g, Array{promote_type(T, eltype(a))}(a))
*(a::AbstractMatrix, g::Givens{T}) where {T} = rmul!(Array{promote_type(T, eltype(a))}(a), g)

"`rotate!(x, y, c, s)` replaces `x` by `c * x + s * y`, and `y` by `-conj(s) * x + c * y`."
rotate!(x::AbstractVector, y::AbstractVector, c, s) = mix!(x, y, (c, s), (-conj(s), c))

"`reflect!(x, y, c, s)` replaces `x` by `c * x + s * y`, and `y` by `conj(s) * x - c * y`."
reflect!(x::AbstractVector, y::AbstractVector, c, s) = mix!(x, y, (c, s), (conj(s), -c))

function mix!(x::AbstractVector, y::AbstractVector, (a, b)::Tuple, (c, d)::Tuple)
    common_size(x, y)
    for i in eachindex(x)
        x[i], y[i] = a * x[i] + b * y[i], c * x[i] + d * y[i]
    end
    return x, y
end
