# Names that Julia's `LinearAlgebra` keeps private, and that packages rely on.

const BlasReal = Union{Float32,Float64}
const BlasComplex = Union{ComplexF32,ComplexF64}
const BlasFloat = Union{BlasReal,BlasComplex}
const BlasInt = Int64

const AdjointAbsVec{T} = Adjoint{T,<:AbstractVector}
const AdjointAbsMat{T} = Adjoint{T,<:AbstractMatrix}
const TransposeAbsVec{T} = Transpose{T,<:AbstractVector}
const TransposeAbsMat{T} = Transpose{T,<:AbstractMatrix}
const AdjOrTrans{T,P} = Swapped{T,P}
const AdjOrTransAbsVec{T} = AdjOrTrans{T,<:AbstractVector}
const AdjOrTransAbsMat{T} = AdjOrTrans{T,<:AbstractMatrix}
const HermOrSym{T,P} = Union{Hermitian{T,P},Symmetric{T,P}}
const RealHermSymComplexHerm{T<:Real,P} = Union{Hermitian{T,P},Symmetric{T,P},Hermitian{Complex{T},P}}

"One term of a matrix product. Its type is that of the product's elements."
matprod(x, y) = x * y + x * y

"The square of the norm."
norm_sqr(x::Number) = abs2(x)
norm_sqr(x) = norm(x)^2

# The norms by name.
norm1(x) = norm(x, 1)
norm2(x) = norm(x, 2)
normInf(x) = norm(x, Inf)
normMinusInf(x) = norm(x, -Inf)
normp(x, p::Real) = norm(x, p)

"Copies the triangle `uplo` of a square matrix, which is `'U'` or `'L'`, over the other one."
function copytri!(a::AbstractMatrix, uplo::AbstractChar, conjugates::Bool = false)
    mirrored = conjugates ? adjoint : transpose
    for j in 1:checksquare(a), i in 1:j-1
        uplo == 'U' ? (a[j, i] = mirrored(a[i, j])) : (a[i, j] = mirrored(a[j, i]))
    end
    return a
end
