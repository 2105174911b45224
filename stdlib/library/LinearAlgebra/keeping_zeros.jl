# Products, quotients and broadcasts whose result has zeros wherever its operands' types demand them.

const Patterned = Union{Banded,AbstractTriangular,UpperHessenberg}

# A range of diagonals, counted upwards from the main one. These ends stand for all that there are.
const LOWEST = typemin(Int) >> 2
const HIGHEST = typemax(Int) >> 2

# The diagonals that need not be zero.
diagonals_of(::Diagonal) = 0:0
diagonals_of(a::Bidiagonal) = a.uplo == 'U' ? (0:1) : (-1:0)
diagonals_of(::Union{Tridiagonal,SymTridiagonal}) = -1:1
diagonals_of(::Union{UpperTriangular,UnitUpperTriangular}) = 0:HIGHEST
diagonals_of(::Union{LowerTriangular,UnitLowerTriangular}) = LOWEST:0
diagonals_of(::UpperHessenberg) = -1:HIGHEST

# A matrix that is zero outside some diagonals, as the type that says so.
function with_diagonals(a::AbstractMatrix, kept::UnitRange{Int}, operands::Tuple)
    low, high = first(kept), last(kept)
    low == high == 0 && return Diagonal(dense(a))
    high - low == 1 && return Bidiagonal(dense(a), low == 0 ? :U : :L)
    low == -1 && high == 1 && return Tridiagonal(dense(a))
    low == 0 && high >= HIGHEST && return UpperTriangular(dense(a))
    high == 0 && low <= LOWEST && return LowerTriangular(dense(a))
    return low == -1 && any(x -> x isa UpperHessenberg, operands) ? UpperHessenberg(dense(a)) : a
end

diagonals_of_product(a::UnitRange{Int}, b::UnitRange{Int}) = first(a)+first(b):last(a)+last(b)

function *(a::Patterned, b::Patterned)
    product = product_of(a, b, (size(a, 1), size(b, 2)))
    return with_diagonals(product, diagonals_of_product(diagonals_of(a), diagonals_of(b)), (a, b))
end

function \(a::Patterned, b::Patterned)
    kept = diagonals_of(a)
    inverse = (first(kept) < 0 ? LOWEST : 0):(last(kept) > 0 ? HIGHEST : 0)
    return with_diagonals(a \ Matrix(b), diagonals_of_product(inverse, diagonals_of(b)), (a, b))
end

struct PatternedStyle <: Base.AbstractArrayStyle{2} end

PatternedStyle(::Val{N}) where {N} = Base.DefaultArrayStyle{N}()
Base.style_of(::Patterned) = PatternedStyle()

# Beside another vector or matrix no zeros are kept. Saying so by the style lets inference know the result.
Base.BroadcastStyle(::PatternedStyle, ::Base.DefaultArrayStyle{1}) = Base.DefaultMatrixStyle()
Base.BroadcastStyle(::PatternedStyle, ::Base.DefaultArrayStyle{2}) = Base.DefaultMatrixStyle()

function Base.copy(tree::Base.Broadcasted{PatternedStyle})
    items = copy(Base.Broadcasted(Base.DefaultMatrixStyle(), tree.f, tree.args, tree.axes))
    return with_zeros_kept(items, shaped_operands(tree))
end

Base.in_kind_of(a::Patterned, items::Matrix) = with_zeros_kept(items, (a,))

shaped_operands(x) = isempty(Base.operand_size(x)) ? () : (x,)
shaped_operands(tree::Base.Broadcasted) = foldl((found, x) -> (found..., shaped_operands(x)...), tree.args; init = ())

# The result of an element-wise function, which may or may not have made zeros of zeros.
function with_zeros_kept(items::AbstractMatrix, operands::Tuple)
    is_patterned = eltype(items) <: Number && all(x -> x isa Patterned && size(x) == size(items), operands)
    is_patterned && !is_tracked(items) || return items
    kept = minimum(first ∘ diagonals_of, operands):maximum(last ∘ diagonals_of, operands)
    isbanded(items, first(kept), last(kept)) || return items
    is_mirrored = kept == -1:1 && all(x -> x isa Union{Diagonal,SymTridiagonal}, operands)
    return is_mirrored && issymmetric(items) ? SymTridiagonal(dense(items)) : with_diagonals(items, kept, operands)
end
