# The host's slices, which it lends to one call. It makes them itself, and sets `is_lent` when the call returns.

"A slice that the host has lent to one call. It has a fixed length, and throws once that call has returned."
mutable struct LentVector{T} <: AbstractVector{T}
    const elements::Vector{T}
    is_lent::Bool
end

"A slice that the host has lent to one call for reading."
mutable struct ReadOnlyLentVector{T} <: AbstractVector{T}
    const elements::ReadOnlyVector{T}
    is_lent::Bool
end

const Loan{T} = Union{LentVector{T},ReadOnlyLentVector{T}}

@inline lent_elements(v::Loan) = v.is_lent ? v.elements : error("the host lent this vector to a call that has returned")

size(v::LentVector) = (length(lent_elements(v)),)
@inline getindex(v::LentVector, i::Int) = lent_elements(v)[i]
@inline setindex!(v::LentVector, value, i::Int) = (lent_elements(v)[i] = value; v)

size(v::ReadOnlyLentVector) = (read_only_length(lent_elements(v)),)
@inline getindex(v::ReadOnlyLentVector, i::Int) = read_only_get(lent_elements(v), i)
setindex!(::ReadOnlyLentVector, value, ::Int) = error("the host has lent this array only for reading")
deepcopy_internal(v::ReadOnlyLentVector, ::IdDict) = collect(v)

# An error is shown after the loan has ended, when the length is no longer known.
summary(io::IO, ::ReadOnlyVector) = print(io, "a lent vector")

"A lent slice as a matrix, whose elements lie row by row if `by_rows`."
struct LentMatrix{T,V<:AbstractVector{T},by_rows} <: AbstractMatrix{T}
    elements::V
    dims::Tuple{Int,Int}
end

host_matrix(v::AbstractVector{T}, rows::Int, columns::Int, by_rows::Bool) where {T} =
    LentMatrix{T,typeof(v),by_rows}(v, (rows, columns))
host_matrix(v::Vector, rows::Int, columns::Int, by_rows::Bool) =
    by_rows ? permutedims(reshape(v, columns, rows)) : reshape(v, rows, columns)

size(m::LentMatrix) = m.dims
storage_root(m::LentMatrix) = m.elements
deepcopy_internal(m::LentMatrix, ::IdDict) = collect(m)

@inline function position_in_loan(m::LentMatrix{T,V,by_rows}, row::Int, column::Int) where {T,V,by_rows}
    rows, columns = m.dims
    1 <= row <= rows && 1 <= column <= columns || throw(BoundsError(m, (row, column)))
    return by_rows ? (row - 1) * columns + column : (column - 1) * rows + row
end

@inline getindex(m::LentMatrix, row::Int, column::Int) = m.elements[position_in_loan(m, row, column)]
@inline setindex!(m::LentMatrix, x, row::Int, column::Int) = (m.elements[position_in_loan(m, row, column)] = x; m)

IndexStyle(::Type{LentMatrix{T,V,false}}) where {T,V} = IndexLinear()
@inline getindex(m::LentMatrix{T,V,false}, i::Int) where {T,V} = m.elements[i]
@inline setindex!(m::LentMatrix{T,V,false}, x, i::Int) where {T,V} = (m.elements[i] = x; m)

# For a host function that borrows a slice: the array in which the elements lie together, the offset of the first, and
# their number. It is `nothing` if there is no such array.
dense_storage(a) = nothing
dense_storage(a::Array) = (a, 0, length(a))
dense_storage(v::Loan) = (lent_elements(v), 0, length(v))
dense_storage(m::LentMatrix{T,V,false}) where {T,V} = dense_storage(m.elements)
dense_storage(a::ReshapedArray) = dense_storage(parent(a))

function dense_storage(v::SubArray)
    whole = dense_storage(parent(v))
    whole !== nothing && IndexStyle(v) isa IndexLinear && !isempty(v) || return nothing
    positions = view(LinearIndices(parent(v)), parentindices(v)...)
    is_dense = last(positions) - first(positions) == length(v) - 1
    return is_dense ? (whole[1], whole[2] + first(positions) - 1, length(v)) : nothing
end
