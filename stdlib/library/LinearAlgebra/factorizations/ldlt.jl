# The factorization of a symmetric tridiagonal matrix into two triangles with a diagonal between them.

export LDLt, ldlt, ldlt!

"What `ldlt` gives: `L * D * Lt` is the matrix, `d` is the diagonal of `D`, and `Lt` is the transpose of `L`."
struct LDLt{T,M<:AbstractMatrix{T}} <: Factorization{T}
    # D on its diagonal, and L beside it.
    data::M
end

"`ldlt(a)` factorizes a `SymTridiagonal` without square roots, in time that is in proportion to its rows."
ldlt(a::SymTridiagonal) = ldlt!(map_stored(Vector{quotient_type(a)}, a))

"Like `ldlt`, but stores the factors in the matrix."
function ldlt!(a::SymTridiagonal)
    d, e = a.dv, a.ev
    for k in 1:length(d)-1
        iszero(d[k]) && throw(ZeroPivotException(k))
        e[k] /= d[k]
        d[k+1] -= e[k]^2 * d[k]
    end
    return LDLt(a)
end

function Base.getproperty(f::LDLt, name::Symbol)
    data = getfield(f, :data)
    name === :d && return data.dv
    name === :D && return Diagonal(data.dv)
    name === :L && return UnitLowerTriangular(data)
    name === :Lt && return UnitUpperTriangular(data)
    return getfield(f, name)
end

size(f::LDLt) = size(f.data)
multiplied_out(f::LDLt) = f.L * f.D * f.Lt
det(f::LDLt) = prod(f.d)
logabsdet(f::LDLt) = (sum(x -> log(abs(x)), f.d), prod(sign, f.d))
show(io::IO, ::PlainText, f::LDLt) = show_factors(io, f, "L factor" => f.L, "D factor" => f.D)

function solve!(f::LDLt, x::Array)
    d, e, n = f.data.dv, f.data.ev, size(f, 1)
    for j in axes(x, 2)
        for i in 2:n
            x[i, j] -= e[i-1] * x[i-1, j]
        end
        for i in n:-1:1
            x[i, j] = i == n ? x[i, j] / d[i] : x[i, j] / d[i] - e[i] * x[i+1, j]
        end
    end
    return x
end
