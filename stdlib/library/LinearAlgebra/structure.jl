# Diagonals and triangles of matrices, and the types that stand for them.

export diag, diagind, diagm, tr, triu, tril, triu!, tril!, istriu, istril, isdiag, issymmetric, ishermitian
export Diagonal, Tridiagonal, SymTridiagonal, UpperTriangular, LowerTriangular, Symmetric
export Bidiagonal, UnitUpperTriangular, UnitLowerTriangular, Hermitian, diagview, copytrito!
export UpperHessenberg, hermitianpart, hermitianpart!

"""
`diagind(a, k = 0)` is the range of the linear indices of a diagonal, which lies `k` places above the main one.
The numbers of rows and columns may stand for the matrix.
"""
diagind(a::AbstractMatrix, k::Integer = 0) = diagind(size(a)..., k)
function diagind(m::Integer, n::Integer, k::Integer = 0)
    return range(k >= 0 ? k * m + 1 : 1 - k; step = m + 1, length = max(k >= 0 ? min(m, n - k) : min(m + k, n), 0))
end
diagind(a::AbstractMatrix, style::IndexStyle) = diagind(a, 0, style)
diagind(a::AbstractMatrix, k::Integer, ::IndexLinear) = diagind(a, k)
diagind(a::AbstractMatrix, k::Integer, ::IndexCartesian) =
    StepRangeLen(CartesianIndex(1 + max(-k, 0), 1 + max(k, 0)), CartesianIndex(1, 1), length(diagind(a, k)))

"`diag(a, k = 0)` is a vector of the elements of a diagonal."
diag(a::AbstractMatrix, k::Integer = 0) = a[diagind(a, k)]
diag(::AbstractVector) = throw(ArgumentError("use `diagm` to make a matrix with a vector on its diagonal"))

"Like `diag`, as a view."
diagview(a::AbstractMatrix, k::Integer = 0) = view(a, diagind(a, k))

"`diagm([m, n,] k => v...)` is a matrix with each `v` on its diagonal `k`. `diagm(v)` has `v` on the main one."
diagm(v::AbstractVector) = diagm(0 => v)
function diagm(diagonals::Pair{<:Integer,<:AbstractVector}...)
    n = maximum([length(v) + abs(k) for (k, v) in diagonals])
    return diagm(n, n, diagonals...)
end

diagm(m::Integer, n::Integer, v::AbstractVector) = diagm(m, n, 0 => v)
function diagm(m::Integer, n::Integer, diagonals::Pair{<:Integer,<:AbstractVector}...)
    a = zeros(promote_eltype(map(last, diagonals)...), m, n)
    for (k, v) in diagonals
        length(v) <= length(diagind(a, k)) ||
            throw(DimensionMismatch("diagonal $k of a $m×$n matrix has no room for $(length(v)) elements"))
        a[diagind(a, k)[1:length(v)]] += v
    end
    return a
end

"The sum of the main diagonal of a square matrix."
tr(a::AbstractMatrix) = checksquare(a) == 0 ? zero(eltype(a)) : reduce(+, diag(a))
tr(x::Number) = x

# Copies the diagonals from `low` to `high`, and sets the others to zero. Numbers outside them need not be assigned.
function copy_band!(dest::AbstractMatrix, a::AbstractMatrix, low::Integer, high::Integer)
    is_plain = eltype(a) <: Number && isconcretetype(eltype(a))
    for j in axes(a, 2), i in axes(a, 1)
        if !(low <= j - i <= high)
            dest[i, j] = zero(is_plain ? eltype(a) : a[i, j])
        elseif dest !== a
            dest[i, j] = a[i, j]
        end
    end
    return dest
end

"`LinearAlgebra.isbanded(a, low, high)` says whether all elements outside those diagonals are zero."
function isbanded(a::AbstractMatrix, low::Integer, high::Integer)
    for j in axes(a, 2), i in axes(a, 1)
        low <= j - i <= high || iszero(a[i, j]) || return false
    end
    return true
end

"`triu(a, k = 0)` is a copy with zeros below diagonal `k`."
triu(a::AbstractMatrix, k::Integer = 0) = copy_band!(similar(a), a, k, typemax(Int))

"`tril(a, k = 0)` is a copy with zeros above diagonal `k`."
tril(a::AbstractMatrix, k::Integer = 0) = copy_band!(similar(a), a, typemin(Int), k)

"Like `triu`, in place."
triu!(a::AbstractMatrix, k::Integer = 0) = copy_band!(a, a, k, typemax(Int))

"Like `tril`, in place."
tril!(a::AbstractMatrix, k::Integer = 0) = copy_band!(a, a, typemin(Int), k)

"`copytrito!(dest, a, uplo)` copies the upper (`'U'`) or the lower (`'L'`) triangle of `a` into that of `dest`."
function copytrito!(dest::AbstractMatrix, a::AbstractMatrix, uplo::AbstractChar)
    is_upper = side_letter(Symbol(uplo)) == 'U'
    m, n = size(a)
    needed = is_upper ? (min(m, n), n) : (m, min(m, n))
    all(needed .<= size(dest)) || throw(DimensionMismatch("a triangle of size $needed doesn't fit in $(size(dest))"))
    source = storage_root(dest) === storage_root(a) ? copy(a) : a
    for j in 1:needed[2], i in (is_upper ? (1:min(j, m)) : (j:m))
        dest[i, j] = source[i, j]
    end
    return dest
end

"`hermitianpart(a, uplo = :U)` is `Hermitian((a + a') / 2, uplo)`."
hermitianpart(a::AbstractMatrix, uplo::Symbol = :U) = Hermitian((a + a') / 2, uplo)

"Like `hermitianpart`, in place."
hermitianpart!(a::AbstractMatrix, uplo::Symbol = :U) = Hermitian(copyto!(a, (a + a') / 2), uplo)

"`istriu(a, k = 0)` says whether all elements below diagonal `k` are zero."
istriu(a::AbstractMatrix, k::Integer = 0) = isbanded(a, k, typemax(Int))

"`istril(a, k = 0)` says whether all elements above diagonal `k` are zero."
istril(a::AbstractMatrix, k::Integer = 0) = isbanded(a, typemin(Int), k)

"Whether all elements off the main diagonal are zero."
isdiag(a::AbstractMatrix) = isbanded(a, 0, 0)

"Whether a matrix equals its transpose."
issymmetric(a::AbstractMatrix) = a == transpose(a)

"Whether a matrix equals its adjoint."
ishermitian(a::AbstractMatrix) = a == a'

"A square matrix that is zero but for the vector `diag` on its main diagonal."
struct Diagonal{T,V<:AbstractVector{T}} <: AbstractArray{T,2}
    diag::V
end

"A square matrix that is zero but for `d` on its main diagonal, `dl` below it and `du` above it."
struct Tridiagonal{T,V<:AbstractVector{T}} <: AbstractArray{T,2}
    dl::V
    d::V
    du::V

    function Tridiagonal(dl::V, d::V, du::V) where {T,V<:AbstractVector{T}}
        length(dl) == length(du) == max(length(d) - 1, 0) ||
            throw(ArgumentError("the outer diagonals must be one shorter than the main one"))
        return new{T,V}(dl, d, du)
    end
end

"A square matrix that is zero but for `dv` on its main diagonal, and `ev` both below and above it."
struct SymTridiagonal{T,V<:AbstractVector{T}} <: AbstractArray{T,2}
    dv::V
    ev::V

    function SymTridiagonal(dv::AbstractVector, ev::AbstractVector)
        checked = Tridiagonal(ev, dv, ev)
        return new{eltype(checked),typeof(checked.d)}(checked.d, checked.du)
    end
end

"A view of a square matrix with zeros below its main diagonal."
struct UpperTriangular{T,M<:AbstractMatrix{T}} <: AbstractArray{T,2}
    data::M

    UpperTriangular(a::AbstractMatrix{T}) where {T} = (checksquare(a); new{T,typeof(a)}(a))
end

"A view of a square matrix with zeros above its main diagonal."
struct LowerTriangular{T,M<:AbstractMatrix{T}} <: AbstractArray{T,2}
    data::M

    LowerTriangular(a::AbstractMatrix{T}) where {T} = (checksquare(a); new{T,typeof(a)}(a))
end

"`Symmetric(a, uplo = :U)` is a view that mirrors the upper triangle of a square matrix, or with `:L` the lower one."
struct Symmetric{T,M<:AbstractMatrix{T}} <: AbstractArray{T,2}
    data::M
    uplo::Char

    Symmetric(a::AbstractMatrix{T}, uplo::Symbol = :U) where {T} = (checksquare(a); new{T,typeof(a)}(a, side_letter(uplo)))
end

"Like `Symmetric`, but the mirrored elements are conjugated."
struct Hermitian{T,M<:AbstractMatrix{T}} <: AbstractArray{T,2}
    data::M
    uplo::Char

    Hermitian(a::AbstractMatrix{T}, uplo::Symbol = :U) where {T} = (checksquare(a); new{T,typeof(a)}(a, side_letter(uplo)))
end

"A view of a square matrix with ones on its main diagonal, and zeros below it."
struct UnitUpperTriangular{T,M<:AbstractMatrix{T}} <: AbstractArray{T,2}
    data::M

    UnitUpperTriangular(a::AbstractMatrix{T}) where {T} = (checksquare(a); new{T,typeof(a)}(a))
end

"A view of a square matrix with ones on its main diagonal, and zeros above it."
struct UnitLowerTriangular{T,M<:AbstractMatrix{T}} <: AbstractArray{T,2}
    data::M

    UnitLowerTriangular(a::AbstractMatrix{T}) where {T} = (checksquare(a); new{T,typeof(a)}(a))
end

"`Bidiagonal(dv, ev, uplo)` is zero but for `dv` on its main diagonal, and `ev` above it for `:U` or below it for `:L`."
struct Bidiagonal{T,V<:AbstractVector{T}} <: AbstractArray{T,2}
    dv::V
    ev::V
    uplo::Char

    function Bidiagonal(dv::AbstractVector, ev::AbstractVector, uplo::Symbol)
        checked = Tridiagonal(ev, dv, ev)
        return new{eltype(checked),typeof(checked.d)}(checked.d, checked.du, side_letter(uplo))
    end
end

side_letter(uplo::Symbol) =
    uplo === :U ? 'U' : uplo === :L ? 'L' : throw(ArgumentError("uplo argument must be either :U (upper) or :L (lower)"))

Bidiagonal(a::AbstractMatrix, uplo::Symbol) = Bidiagonal(diag(a), diag(a, uplo === :U ? 1 : -1), uplo)
SymTridiagonal(a::AbstractMatrix) =
    diag(a, 1) == diag(a, -1) ? SymTridiagonal(diag(a), diag(a, 1)) : throw(ArgumentError("the matrix is not symmetric"))
# Wrapping a wrapper again adds nothing.
UpperTriangular(a::UpperTriangular) = a
LowerTriangular(a::LowerTriangular) = a
Symmetric(a::Symmetric) = a
Hermitian(a::Hermitian) = a
Diagonal(a::AbstractMatrix) = a isa Diagonal ? a : Diagonal(diag(a))
Diagonal{T}(::UndefInitializer, n::Integer) where {T} = Diagonal(Vector{T}(undef, n))
Tridiagonal(a::AbstractMatrix) = (checksquare(a); Tridiagonal(diag(a, -1), diag(a), diag(a, 1)))
function Tridiagonal(dl::AbstractVector, d::AbstractVector, du::AbstractVector)
    V = Vector{promote_eltype(dl, d, du)}
    return Tridiagonal(V(dl), V(d), V(du))
end

"A view of a matrix with zeros below its first subdiagonal."
struct UpperHessenberg{T,M<:AbstractMatrix{T}} <: AbstractArray{T,2}
    data::M
end

const UnitTriangular = Union{UnitUpperTriangular,UnitLowerTriangular}
const AbstractTriangular{T} = Union{UpperTriangular{T},LowerTriangular{T},UnitUpperTriangular{T},UnitLowerTriangular{T}}
const Mirrored = Union{Symmetric,Hermitian}
const Wrapped = Union{AbstractTriangular,Mirrored,UpperHessenberg}
const Structured = Union{Diagonal,Bidiagonal,Tridiagonal,SymTridiagonal,Wrapped}

size(a::Diagonal) = (length(a.diag), length(a.diag))
size(a::Union{Bidiagonal,SymTridiagonal}) = (length(a.dv), length(a.dv))
size(a::Tridiagonal) = (length(a.d), length(a.d))
size(a::Wrapped) = size(a.data)

parent(a::Diagonal) = a.diag
parent(a::Wrapped) = a.data
storage_root(a::Union{Diagonal,Wrapped}) = storage_root(parent(a))

is_structural_zero(::Diagonal, i::Int, j::Int) = i != j
is_structural_zero(::Union{Tridiagonal,SymTridiagonal}, i::Int, j::Int) = abs(i - j) > 1
is_structural_zero(a::Bidiagonal, i::Int, j::Int) = i != j && j - i != (a.uplo == 'U' ? 1 : -1)
is_structural_zero(::Union{UpperTriangular,UnitUpperTriangular}, i::Int, j::Int) = i > j
is_structural_zero(::Union{LowerTriangular,UnitLowerTriangular}, i::Int, j::Int) = i < j
is_structural_zero(::UpperHessenberg, i::Int, j::Int) = i > j + 1

# The array that stores an element, and its index there.
place(a::Diagonal, i::Int, ::Int) = (a.diag, i)
place(a::Tridiagonal, i::Int, j::Int) = (i == j ? a.d : i > j ? a.dl : a.du, min(i, j))
place(a::Union{Bidiagonal,SymTridiagonal}, i::Int, j::Int) = (i == j ? a.dv : a.ev, min(i, j))
place(a::Union{AbstractTriangular,UpperHessenberg}, i::Int, j::Int) = (a.data, CartesianIndex(i, j))
place(a::Mirrored, i::Int, j::Int) =
    (a.data, (a.uplo == 'U') == (i <= j) ? CartesianIndex(i, j) : CartesianIndex(j, i))

function getindex(a::Structured, i::Int, j::Int)
    checkbounds(a, i, j)
    is_structural_zero(a, i, j) && return structural_zero(a, i, j)
    a isa UnitTriangular && i == j && return oneunit(eltype(a))
    store, index = place(a, i, j)
    x = store[index]
    a isa Union{Mirrored,SymTridiagonal} || return x
    i == j && return convert(eltype(a), a isa Hermitian ? hermitian(x, stored_side(a)) : symmetric(x, stored_side(a)))
    (i < j) == (stored_side(a) === :U) && return x
    return convert(eltype(a), a isa Hermitian ? adjoint(x) : x isa AbstractMatrix ? transpose(x) : x)
end

stored_side(a::Union{Mirrored,SymTridiagonal}) = a isa Mirrored && a.uplo == 'L' ? :L : :U

# An element may be a block. One that is zero is as high and as wide as the blocks on the diagonal beside it.
structural_zero(a::Structured, i::Int, j::Int) =
    eltype(a) <: AbstractMatrix ? zeros(eltype(a[i, i]), size(a[i, i], 1), size(a[j, j], 2)) : zero(eltype(a))

"`LinearAlgebra.symmetric(x, uplo = :U)` is what an element on the diagonal of a `Symmetric` stands for."
symmetric(x, uplo::Symbol = :U) = x isa AbstractMatrix ? Symmetric(x, uplo) : x

"`LinearAlgebra.hermitian(x, uplo = :U)` is what an element on the diagonal of a `Hermitian` stands for."
hermitian(x, uplo::Symbol = :U) = x isa AbstractMatrix ? Hermitian(x, uplo) : oftype(x, real(x))

function setindex!(a::Structured, x, i::Int, j::Int)
    checkbounds(a, i, j)
    if is_structural_zero(a, i, j) || (i == j ? a isa UnitTriangular : a isa Union{Mirrored,SymTridiagonal})
        x == a[i, j] || throw(ArgumentError("cannot set the element ($i, $j) of a $(nameof(typeof(a))) matrix to $x"))
    else
        store, index = place(a, i, j)
        store[index] = x
    end
    return a
end

det(a::Diagonal) = eltype(a) <: AbstractMatrix ? prod(det, a.diag) : prod(a.diag)
tr(a::Diagonal{<:AbstractMatrix}) = sum(tr, a.diag)
logabsdet(a::Diagonal{<:Number}) = (sum(log.(abs.(a.diag))), prod(sign.(a.diag)))
issymmetric(a::Diagonal{<:Number}) = all(issymmetric, a.diag)
ishermitian(a::Diagonal{<:Number}) = all(ishermitian, a.diag)
isposdef(a::Diagonal{<:Number}) = all(isposdef, a.diag)

function show(io::IO, a::Banded)
    parts = a isa Bidiagonal ? (a.dv, a.ev, Symbol(a.uplo)) : ntuple(i -> getfield(a, i), nfields(a))
    print(io, nameof(typeof(a)), '(', join(map(part -> repr(part; context = io), parts), ", "), ')')
end
