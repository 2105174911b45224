# The operations after which a structured matrix is still of its kind.

const Banded = Union{Diagonal,Bidiagonal,Tridiagonal,SymTridiagonal}
const PlainTriangular = Union{UpperTriangular,LowerTriangular}
const Scalable = Union{Banded,PlainTriangular,Symmetric,UpperHessenberg}
# Each element of these that isn't zero by its place can be set by itself.
const Settable = Union{Diagonal,Bidiagonal,Tridiagonal,PlainTriangular,UpperHessenberg}

# A matrix of the same kind, made of `f` of the arrays that store `a` and the others.
map_stored(f, a::Diagonal, others...) = Diagonal(f(a.diag, map(diag, others)...))
map_stored(f, a::Bidiagonal, others...) =
    Bidiagonal(map_diagonal(f, 0, a, others), map_diagonal(f, a.uplo == 'U' ? 1 : -1, a, others), Symbol(a.uplo))
map_stored(f, a::SymTridiagonal, others...) = SymTridiagonal(map_diagonal(f, 0, a, others), map_diagonal(f, 1, a, others))
map_stored(f, a::Tridiagonal, others...) = Tridiagonal(map(k -> map_diagonal(f, k, a, others), (-1, 0, 1))...)
map_stored(f, a::Union{AbstractTriangular,UpperHessenberg}, others...) =
    type_wrapper(typeof(a))(f(Matrix(a), map(Matrix, others)...))
map_stored(f, a::Mirrored, others...) = type_wrapper(typeof(a))(f(Matrix(a), map(Matrix, others)...), Symbol(a.uplo))

map_diagonal(f, k::Int, a::AbstractMatrix, others::Tuple) = f(diag(a, k), map(b -> diag(b, k), others)...)

Base.copy(a::Structured) = map_stored(copy, a)
Base.copymutable(a::Structured) = copyto!(similar(a, size(a)), a)
similar(a::Settable, ::Type{T}) where {T} =
    a isa Banded ? map_stored(stored -> similar(stored, T), a) : type_wrapper(typeof(a))(similar(a.data, T))
Base.zero(a::Union{Banded,PlainTriangular,Mirrored}) = map_stored(zero, a)
one(a::Diagonal) = Diagonal(map(one, a.diag))

# Each kind converts to itself with other elements.
Diagonal{T}(a::AbstractVecOrMat) where {T} = with_eltype(Diagonal{T}, Diagonal(a))
SymTridiagonal{T}(parts::AbstractArray...) where {T} = with_eltype(SymTridiagonal{T}, SymTridiagonal(parts...))
Tridiagonal{T}(parts::AbstractArray...) where {T} = with_eltype(Tridiagonal{T}, Tridiagonal(parts...))
UpperTriangular{T}(a::AbstractMatrix) where {T} = with_eltype(UpperTriangular{T}, UpperTriangular(a))
LowerTriangular{T}(a::AbstractMatrix) where {T} = with_eltype(LowerTriangular{T}, LowerTriangular(a))
Base.convert(S::Type{<:Structured}, a::Structured) = with_eltype(S, a isa type_wrapper(S) ? a : type_wrapper(S)(a))
Base.AbstractMatrix{T}(a::Structured) where {T} = map_stored(stored -> Array{T}(stored), a)
Base.AbstractArray{T}(a::Structured) where {T} = AbstractMatrix{T}(a)

function Base.convert(S::Type{<:Diagonal}, a::AbstractMatrix)
    isdiag(a) || throw(InexactError(:convert, S, a))
    return with_eltype(S, Diagonal(a))
end
Base.convert(S::Type{<:Diagonal}, a::Structured) = a isa Diagonal ? with_eltype(S, a) : convert(S, Matrix(a))
with_eltype(S::Type, a::Structured) = a isa S ? a : AbstractMatrix{eltype(S)}(a)

-(a::Union{Scalable,Hermitian}) = map_stored(-, a)
*(x::Number, a::Scalable) = map_stored(stored -> x * stored, a)
*(a::Scalable, x::Number) = map_stored(stored -> stored * x, a)
/(a::Scalable, x::Number) = map_stored(stored -> stored / x, a)
\(x::Number, a::Scalable) = map_stored(stored -> x \ stored, a)
*(x::Real, a::Hermitian) = map_stored(stored -> x * stored, a)
*(a::Hermitian, x::Real) = map_stored(stored -> stored * x, a)
/(a::Hermitian, x::Real) = map_stored(stored -> stored / x, a)
+(a::Structured, b::Structured) = elementwise(+, a, b)
-(a::Structured, b::Structured) = elementwise(-, a, b)

function elementwise(op, a::Structured, b::Structured)
    common_size(a, b)
    # Adding to a diagonal of ones or of real numbers may break the structure.
    can_add(d, x) = d isa Diagonal && !(x isa UnitTriangular) && (eltype(d) <: Real || !(x isa Hermitian))
    can_add(b, a) && return map_stored(op, a, b)
    can_add(a, b) && return map_stored((y, x) -> op(x, y), b, a)
    is_alike = type_wrapper(typeof(a)) === type_wrapper(typeof(b)) && !(a isa Bidiagonal && a.uplo != b.uplo)
    return is_alike && !(a isa UnitTriangular) ? map_stored(op, a, b) : broadcast(op, a, b)
end

*(a::Diagonal, b::Diagonal) = (common_size(a, b); Diagonal(a.diag .* b.diag))
\(a::Diagonal, b::Diagonal) = (check_invertible(a); common_size(a, b); Diagonal(a.diag .\ b.diag))
Base.kron(a::Diagonal, b::Diagonal) = Diagonal(kron(a.diag, b.diag))

check_invertible(a::Diagonal) = 0 in a.diag && throw(SingularException(findfirst(iszero, a.diag)))
inv(a::Diagonal) = (check_invertible(a); Diagonal(inv.(a.diag)))
inv(a::Union{AbstractTriangular,Mirrored}) = map_stored(inv, a)
^(a::Mirrored, n::Integer) = map_stored(stored -> stored^n, a)
Base.permutedims(a::Diagonal) = a
Base.sqrt(a::Diagonal) = Diagonal(sqrt.(a.diag))
Base.cbrt(a::Diagonal{<:Real}) = Diagonal(cbrt.(a.diag))
Base.exp(a::Diagonal) = Diagonal(exp.(a.diag))
Base.log(a::Diagonal) = Diagonal(log.(a.diag))
^(a::Diagonal, p::Union{AbstractFloat,Rational}) = Diagonal(a.diag .^ p)

transpose(a::Union{SymTridiagonal,Symmetric,Hermitian{<:Real}}) = a
transpose(a::Diagonal) = with_blocks_transposed(a)
transpose(a::Tridiagonal) = with_blocks_transposed(Tridiagonal(a.du, a.d, a.dl))
transpose(a::Bidiagonal) = with_blocks_transposed(Bidiagonal(a.dv, a.ev, a.uplo == 'U' ? :L : :U))
transpose(a::AbstractTriangular) = opposite_triangle(a)(transpose(a.data))
adjoint(a::Union{Hermitian,Symmetric{<:Real}}) = a
adjoint(a::Banded) = eltype(a) <: Real ? transpose(a) : map_stored(conj, transpose(a))
adjoint(a::AbstractTriangular) = opposite_triangle(a)(adjoint(a.data))

with_blocks_transposed(a::Banded) =
    eltype(a) <: AbstractMatrix ? map_stored(blocks -> map(copy ∘ transpose, blocks), a) : a

opposite_triangle(::UpperTriangular) = LowerTriangular
opposite_triangle(::LowerTriangular) = UpperTriangular
opposite_triangle(::UnitUpperTriangular) = UnitLowerTriangular
opposite_triangle(::UnitLowerTriangular) = UnitUpperTriangular
