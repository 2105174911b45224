# Arrays that hold the elements of another in a different shape or order.

export reshape, vec, dropdims, permutedims, reverse, reverse!, circshift, circshift!, rotl90, rotr90, rot180, repeat
export circcopy!, insertdims, permutedims!, PermutedDimsArray

"Shows the elements of an array that is no `Array` in another shape."
struct ReshapedArray{T,N,P<:AbstractArray,Inverses<:Tuple} <: AbstractArray{T,N}
    parent::P
    dims::NTuple{N,Int}
    # If the parent takes Cartesian indices, the lengths of all its dimensions but the last, to divide by.
    inverses::Inverses
end

ReshapedArray(a::AbstractArray{T}, dims::Dims{N}, inverses::Tuple) where {T,N} =
    ReshapedArray{T,N,typeof(a),typeof(inverses)}(a, dims, inverses)

IndexStyle(::Type{<:ReshapedArray}) = IndexLinear()
size(a::ReshapedArray) = a.dims
parent(a::ReshapedArray) = a.parent
parentindices(a::ReshapedArray) = axes(a.parent)
storage_root(a::ReshapedArray) = storage_root(a.parent)
similar(a::ReshapedArray, ::Type{T}, dims::Dims) where {T} = similar(a.parent, T, dims)
@inline getindex(a::ReshapedArray, i::Int) = (checkbounds(a, i); a.parent[divided_index(a.inverses, i - 1)...])
@inline setindex!(a::ReshapedArray, x, i::Int) =
    (checkbounds(a, i); a.parent[divided_index(a.inverses, i - 1)...] = x; a)

divided_index(::Tuple{}, skipped::Int) = (skipped + 1,)
@inline function divided_index(inverses::Tuple, skipped::Int)
    later, offset = divrem(skipped, inverses[1])
    return (offset + 1, divided_index(tuple_tail(inverses), later)...)
end

"""
`reshape(a, dims...)` shows the same elements in another shape. One `:` stands for whatever length fits.

Example:

    reshape([1, 2, 3, 4], 2, :)  # => [1 3; 2 4]
"""
reshape(a::AbstractArray, dims::Union{Integer,OneTo,Colon}...) = reshape(a, dims)

@primitive reshape(a::AbstractArray, ::Val{N}) where {N} = reshape(a, ntuple(d -> d < N ? size(a, d) : (:), Val(N)))

function reshape(a::AbstractArray, dims::Tuple)
    dims isa Dims || return reshape(a, as_size(completed_size(dims, Int(length(a)))))
    any_negative(dims) && throw(ArgumentError("invalid dimensions $dims"))
    element_count(dims) == length(a) ||
        throw(DimensionMismatch("new dimensions $dims must be consistent with array length $(length(a))"))
    return reshaped(a, dims)
end

any_negative(dims::Dims) = !isempty(dims) && (dims[1] < 0 || any_negative(tuple_tail(dims)))

@primitive function completed_size(given::Tuple, total::Int)
    given isa Tuple{Vararg{Union{Integer,OneTo}}} && return given
    count(n -> n isa Colon, given) == 1 || throw(DimensionMismatch("new dimensions may have at most one `:`"))
    known = element_count(as_size(map(n -> n isa Colon ? 1 : n, given)))
    return map(n -> n isa Colon ? (known == 0 ? 0 : div(total, known)) : n, given)
end

reshaped(a::Array, dims::Dims) = length(dims) == ndims(a) == 1 ? a : array_reshape(a, dims...)
reshaped(a::ReshapedArray, dims::Dims) = reshaped(a.parent, dims)
function reshaped(a::AbstractArray, dims::Dims)
    length(dims) == ndims(a) == 1 && return a
    require_one_based_indexing(a)
    return ReshapedArray(a, dims, is_linear(a) || ndims(a) == 0 ? () : inverses_of(front(size(a))))
end

@primitive inverses_of(dims::Tuple) = map(n -> MultiplicativeInverses.SignedMultiplicativeInverse(max(Int(n), 1)), dims)

"""
The same elements as a vector.

Example:

    vec([1 2; 3 4])  # => [1, 3, 2, 4]
"""
vec(a::AbstractArray) = a isa AbstractVector ? a : reshape(a, (Int(length(a)),))

"The same elements without the dimensions `dims`, each of which must have length 1."
@primitive function dropdims(a::AbstractArray; dims)
    for d in dims
        1 <= d <= ndims(a) && size(a, d) == 1 || throw(ArgumentError("dropped dims must all be size 1"))
    end
    dims isa Integer || allunique(dims) || throw(ArgumentError("dropped dims must be unique"))
    kept = filter(!in(dims), ntuple(identity, Val(ndims(a))))
    return reshape(a, ntuple(d -> size(a, kept[d]), Val(ndims(a) - length(dims))))
end

"The same elements with new dimensions of length 1 at the places `dims`."
@primitive function insertdims(a::AbstractArray; dims)
    n = ndims(a) + length(dims)
    allunique(dims) && all(in(1:n), dims) || throw(ArgumentError("the new dimensions must be distinct, and at most $n"))
    return reshape(a, ntuple(d -> d in dims ? 1 : size(a, d - count(<(d), dims)), n))
end

"""
`permutedims(a[, order])` is a copy whose dimension `d` is dimension `order[d]` of `a`. A vector becomes a row.

Example:

    permutedims([1 2; 3 4])  # => [1 3; 2 4]
"""
permutedims(v::AbstractVector) = reshape(v, 1, length(v))

permutedims(a::AbstractMatrix) = transposed_copy(a)

function transposed_copy(a::AbstractMatrix)
    dest = similar(a, eltype(a), (size(a, 2), size(a, 1)))
    for j in axes(a, 2), i in axes(a, 1)
        dest[j, i] = a[i, j]
    end
    return dest
end

permutedims(a::AbstractArray, order) = permutedims!(similar(a, picked(size(a), checked_order(a, order))), a, order)

function checked_order(::AbstractArray{<:Any,N}, order) where {N}
    length(order) == N && isperm(order) || throw(ArgumentError("no valid permutation of dimensions"))
    return NTuple{N,Int}(order)
end

"Stores `permutedims(a, order)` in `dest`."
function permutedims!(dest::AbstractArray, a::AbstractArray, order)
    permuted = PermutedDimsArray(a, order)
    common_size(dest, permuted)
    copyto!(dest, permuted)
    return dest
end

"`PermutedDimsArray(a, order)` is like `permutedims`, but shares its elements with `a`."
struct PermutedDimsArray{T,N,order,inverse,P<:AbstractArray} <: AbstractArray{T,N}
    parent::P
end

function PermutedDimsArray(a::AbstractArray{T,N}, given) where {T,N}
    order = checked_order(a, given)
    return PermutedDimsArray{T,N,order,invperm(order),typeof(a)}(a)
end

order_of(::PermutedDimsArray{T,N,order}) where {T,N,order} = order
inverse_of(::PermutedDimsArray{T,N,order,inverse}) where {T,N,order,inverse} = inverse

size(a::PermutedDimsArray) = picked(size(a.parent), order_of(a))
parent(a::PermutedDimsArray) = a.parent
strides(a::PermutedDimsArray) = picked(strides(a.parent), order_of(a))
storage_root(a::PermutedDimsArray) = storage_root(a.parent)
similar(a::PermutedDimsArray, ::Type{T}, dims::Dims) where {T} = similar(a.parent, T, dims)
show_origin(io::IO, a::PermutedDimsArray) = show_wrapped(io, "PermutedDimsArray", a.parent, order_of(a))
getindex(a::PermutedDimsArray{T,N}, subscripts::Vararg{Int,N}) where {T,N} =
    a.parent[picked(subscripts, inverse_of(a))...]
setindex!(a::PermutedDimsArray{T,N}, x, subscripts::Vararg{Int,N}) where {T,N} =
    (a.parent[picked(subscripts, inverse_of(a))...] = x; a)

picked(::Tuple, ::Tuple{}) = ()
picked(items::Tuple, order::Tuple) = (items[order[1]], picked(items, tuple_tail(order))...)

"""
    reverse(v[, from, to])
    reverse(a; dims)

A copy in the opposite order: of all elements, of a part of a vector, or along some dimensions.

Example:

    reverse([1, 2, 3])  # => [3, 2, 1]
"""
reverse(a::AbstractArray; dims = :) = reverse!(copymutable(a); dims)
reverse(v::AbstractVector, from::Integer, to::Integer = length(v)) = reverse!(copymutable(v), from, to)

"""
Like `reverse`, in place.

Example:

    reverse!([1, 2, 3])  # => [3, 2, 1]
"""
function reverse!(a::AbstractArray; dims = :)
    dims isa Colon && return reverse_part!(a, 1, length(a))
    dims isa Integer || allunique(dims) || throw(ArgumentError("invalid dimensions $dims in reverse"))
    for d in dims
        1 <= d <= ndims(a) || throw(ArgumentError("invalid dimension $d in reverse"))
        for lane in lanes(a, d)
            reverse_part!(lane, 1, length(lane))
        end
    end
    return a
end

function reverse!(v::AbstractVector, from::Integer, to::Integer = length(v))
    from < to && checkbounds(v, from:to)
    return reverse_part!(v, Int(from), Int(to))
end

function reverse_part!(a::AbstractArray, from::Int, to::Int)
    while from < to
        a[from], a[to] = a[to], a[from]
        from += 1
        to -= 1
    end
    return a
end

"""
A copy with the elements moved on by a number of places in each dimension. Those that fall off come back at the start.

Example:

    circshift([1, 2, 3], 1)  # => [3, 1, 2]
"""
circshift(a::AbstractArray, shifts) = circshift!(similar(a, size(a)), a, shifts)
circshift(t::Tuple, shift::Integer) = Tuple(circshift(collect(t), shift))

"`circshift!([dest,] a, shifts)` is like `circshift`, but stores the result in `dest`, or in the vector `a`."
circshift!(v::AbstractVector, shift::Integer) = circshift!(v, copy(v), shift)

function circshift!(dest::AbstractArray, a::AbstractArray, shifts)
    common_size(dest, a)
    dest === a && throw(ArgumentError("dest and src must be separate arrays"))
    isempty(a) && return dest
    length(shifts) <= ndims(a) || throw(ArgumentError("there are more shifts than the $(ndims(a)) dimensions"))
    if a isa AbstractVector && length(shifts) == 1
        n, source = size(a, 1), unaliased(dest, a)
        shift = Int(mod(first(shifts), n))
        return copyto!(copyto!(dest, shift + 1, source, 1, n - shift), 1, source, n - shift + 1, shift)
    end
    dest[rotated_axes(size(a), Tuple(shifts))...] = a
    return dest
end

"`circcopy!(dest, a)` copies an array into another of its size. Only axes that start elsewhere would make it wrap around."
circcopy!(dest::AbstractArray, a::AbstractArray) = circshift!(dest, a, ())

rotated_axes(::Tuple{}, ::Tuple) = ()
function rotated_axes(dims::Tuple, shifts::Tuple)
    n = dims[1]
    shift = isempty(shifts) ? 0 : Int(mod(shifts[1], n))
    return (vcat(shift+1:n, 1:shift), rotated_axes(tuple_tail(dims), later_dimensions(shifts))...)
end

"`rotl90(a, turns = 1)` is a copy of a matrix, turned to the left."
rotl90(a::AbstractMatrix) = reverse!(transposed_copy(a); dims = 1)
rotl90(a::AbstractMatrix, turns::Integer) = rotr90(a, -turns)

"`rotr90(a, turns = 1)` is a copy of a matrix, turned to the right."
rotr90(a::AbstractMatrix) = reverse!(transposed_copy(a); dims = 2)
function rotr90(a::AbstractMatrix, turns::Integer)
    quarters = mod(turns, 4)
    return quarters == 0 ? copy(a) : quarters == 1 ? rotr90(a) : quarters == 2 ? rot180(a) : rotl90(a)
end

"`rot180(a, turns = 1)` is a copy of a matrix, turned upside down."
rot180(a::AbstractMatrix, turns::Integer = 1) = isodd(turns) ? reverse(a) : copy(a)

"""
    repeat(a, counts...)
    repeat(a; inner, outer)

An array in which each element is repeated `inner` times, and the whole `outer` times, in each dimension.

Example:

    repeat([1, 2], 2)  # => [1, 2, 1, 2]
    repeat([1, 2]; inner = 2)  # => [1, 1, 2, 2]
"""
repeat(a::AbstractArray, count::Integer, counts::Integer...) = repeat(a; outer = (count, counts...))
function repeat(a::AbstractArray; inner = nothing, outer = nothing)
    if inner !== nothing
        check_repetitions(a, "inner", inner)
        outer === nothing || check_repetitions(a, "outer", outer)
    end
    ndims(a) == 0 && isempty(repetition_counts(inner)) && isempty(repetition_counts(outer)) && return copy(a)
    a isa AbstractVector && inner === nothing && outer isa Union{Integer,Tuple{Integer}} &&
        return end_to_end(a, outer[1])
    return a[repeated_axes(size(a), repetition_counts(inner), repetition_counts(outer))...]
end

# Doubling what is filled takes few steps.
function end_to_end(v::AbstractVector, count::Integer)
    dest, done = similar(v, checked_mul(size(v, 1), checked_count(count))), size(v, 1)
    isempty(dest) || copyto!(dest, v)
    while done < length(dest)
        copyto!(dest, done + 1, dest, 1, min(done, length(dest) - done))
        done *= 2
    end
    return dest
end

check_repetitions(a::AbstractArray, name::String, counts) =
    length(counts) >= ndims(a) ||
        throw(ArgumentError("`$name` needs a count for each of the $(ndims(a)) dimensions, but has $(length(counts))"))

repetition_counts(counts) = counts === nothing ? () : Tuple(counts)

repeated_axes(::Tuple{}, ::Tuple{}, ::Tuple{}) = ()
function repeated_axes(dims::Tuple, inner::Tuple, outer::Tuple)
    picks = Int[]
    for _ in 1:repetitions(outer), i in leading_axis(dims), _ in 1:repetitions(inner)
        push!(picks, i)
    end
    return (picks, repeated_axes(later_dimensions(dims), later_dimensions(inner), later_dimensions(outer))...)
end

repetitions(counts::Tuple) = isempty(counts) ? 1 : checked_count(counts[1])
