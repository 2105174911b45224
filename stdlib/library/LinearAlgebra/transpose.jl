# Transposed views. Like the rest of this module's methods for `Base`, they work without `using LinearAlgebra`.

import Base: size, getindex, setindex!, parent, similar, vec, show, adjoint, transpose, storage_root, show_origin
import Base: *, /, \, ^, +, -, inv, one, isone, isapprox, is_structural_zero

export Adjoint, Transpose, adjoint, transpose, transpose!, adjoint!

"What `a'` gives: a view with rows and columns swapped, and elements conjugated."
struct Adjoint{T,P<:AbstractVecOrMat} <: AbstractArray{T,2}
    parent::P
end

"What `transpose(a)` gives: a view with rows and columns swapped."
struct Transpose{T,P<:AbstractVecOrMat} <: AbstractArray{T,2}
    parent::P
end

const Swapped{T,P} = Union{Adjoint{T,P},Transpose{T,P}}
const RowVector = Union{Adjoint{<:Any,<:AbstractVector},Transpose{<:Any,<:AbstractVector}}

swapped_eltype(f, a::AbstractArray{T}) where {T} =
    T <: Union{Number,Missing} ? T : isconcretetype(T) && T <: AbstractArray && !isempty(a) ? typeof(f(first(a))) : Any

Adjoint(a::AbstractVecOrMat) = Adjoint{swapped_eltype(adjoint, a),typeof(a)}(a)
Transpose(a::AbstractVecOrMat) = Transpose{swapped_eltype(transpose, a),typeof(a)}(a)

adjoint(a::AbstractVecOrMat) = Adjoint(a)
adjoint(a::Union{Adjoint,Transpose{<:Real}}) = a.parent
transpose(a::AbstractVecOrMat) = Transpose(a)
transpose(a::Union{Transpose,Adjoint{<:Real}}) = a.parent

adjoint(::AbstractArray) = error("only a vector or a matrix has an adjoint; `permutedims` reorders any dimensions")
transpose(::AbstractArray) = error("only a vector or a matrix has a transpose; `permutedims` reorders any dimensions")

swapped_like(::Adjoint, x) = adjoint(x)
swapped_like(::Transpose, x) = transpose(x)

# In a broadcast, one element of a row stands for a whole column.
@inline Base.column_of(row::RowVector, later::Dims, steps) = Base.Scalar(row[1, length(row) == 1 ? 1 : later[1]])

size(a::Swapped) = (size(a.parent, 2), size(a.parent, 1))
parent(a::Swapped) = a.parent
storage_root(a::Swapped) = storage_root(a.parent)
Base.strides(a::Union{Adjoint{<:Real},Transpose{<:Number}}) = (stride(a.parent, 2), stride(a.parent, 1))
similar(a::Swapped, ::Type{T}, dims::Dims) where {T} = similar(a.parent, T, dims)
@inline getindex(a::Swapped, i::Int, j::Int) =
    (checkbounds(a, i, j); swapped_like(a, a isa RowVector ? a.parent[j] : a.parent[j, i]))
setindex!(a::Swapped, x, i::Int, j::Int) = (checkbounds(a, i, j); a.parent[j, i] = swapped_like(a, x); a)
vec(row::RowVector) = eltype(row) <: Real ? row.parent : vec(collect(row))
Base.copy(row::RowVector) = swapped_like(row, copy(row.parent))

Base.hcat(row::RowVector, others::Union{RowVector,Number}...) = joined_row(row, (row, others...))
Base.hcat(x::Number, row::RowVector, others::Union{RowVector,Number}...) = joined_row(row, (x, row, others...))
joined_row(model::RowVector, parts::Tuple) = as_row_like(model, typed_hcat(joined_eltype(parts), parts...))
Base.in_kind_of(row::RowVector, items::Matrix{<:Number}) = as_row_like(row, items)
Base.copymutable(row::RowVector) = swapped_like(row, copymutable(row.parent))

as_row_like(model::RowVector, items::Matrix) = swapped_like(model, vec(collect(swapped_like(model, items))))
as_row_like(model::RowVector, items::BitMatrix) = swapped_like(model, vec(items))

maker_name(a::Swapped) = a isa Adjoint ? "adjoint" : "transpose"
show_origin(io::IO, a::Swapped) = show_wrapped(io, maker_name(a), a.parent)
show(io::IO, row::RowVector) = (print(io, maker_name(row), '('); show(io, row.parent); print(io, ')'))

# Sums and multiples of rows stay rows, so that their product with a vector is a number.
+(a::RowVector, b::RowVector) = swapped_like(a, a.parent + swapped_like(a, b))
-(a::RowVector, b::RowVector) = swapped_like(a, a.parent - swapped_like(a, b))
-(row::RowVector) = swapped_like(row, -row.parent)
*(x::Number, row::RowVector) = mapped_row(Base.Fix1(*, x), row)
*(row::RowVector, x::Number) = mapped_row(Base.Fix2(*, x), row)
/(row::RowVector, x::Number) = mapped_row(Base.Fix2(/, x), row)
\(x::Number, row::RowVector) = mapped_row(Base.Fix1(\, x), row)

# `f` gets the row's own elements, so the order of the factors is kept for numbers that don't commute.
mapped_row(f, row::RowVector) = swapped_like(row, (x -> swapped_like(row, f(swapped_like(row, x)))).(row.parent))

"`LinearAlgebra.copy_transpose!(dest, rows, columns, a, from_rows, from_columns)` stores a part of `a`, transposed."
copy_transpose!(dest::AbstractVecOrMat, rows, columns, a::AbstractVecOrMat, from_rows, from_columns) =
    copyto!(dest, rows, columns, transpose(a), from_columns, from_rows)

"Like `LinearAlgebra.copy_transpose!`, for the adjoint."
copy_adjoint!(dest::AbstractVecOrMat, rows, columns, a::AbstractVecOrMat, from_rows, from_columns) =
    copyto!(dest, rows, columns, adjoint(a), from_columns, from_rows)

"Stores the transpose of `a` in `dest`."
transpose!(dest::AbstractVecOrMat, a::AbstractVecOrMat) = store_swapped!(dest, transpose(a))

"Stores the adjoint of `a` in `dest`."
adjoint!(dest::AbstractVecOrMat, a::AbstractVecOrMat) = store_swapped!(dest, adjoint(a))

function store_swapped!(dest::AbstractVecOrMat, swapped::AbstractVecOrMat)
    size(dest, 1) == size(swapped, 1) && size(dest, 2) == size(swapped, 2) ||
        throw(DimensionMismatch("cannot store a transpose of size $(size(swapped)) in an array of size $(size(dest))"))
    return copyto!(dest, swapped)
end
