# Indexing any array with any kind of index.
#
# Indices are first resolved: each becomes an `Int`, or an array of integers or of Cartesian indices, and is checked
# against its axis. A lone index counts through all elements. There is one method of `getindex` for all arrays, and one
# of `to_indices` for each number of arguments, so none that a program adds is ambiguous with them.

export checkbounds, checkindex, to_indices, CanonicalIndexError

"What `:` resolves to: all indices of a dimension."
struct Slice{T<:AbstractUnitRange} <: AbstractUnitRange{Int}
    indices::T

    Slice(indices::T) where {T<:AbstractUnitRange} = starts_at_one((indices,)) ? new{T}(indices) : no_offset_axes()
end

first(slice::Slice) = first(slice.indices)
last(slice::Slice) = last(slice.indices)
length(slice::Slice) = length(slice.indices)
iterate(slice::Slice, state...) = iterate(slice.indices, state...)
show(io::IO, slice::Slice) = print(io, "Base.Slice(", slice.indices, ')')

"What a mask resolves to: the positions at which it is true. It keeps the mask, whose size is yet to be checked."
struct LogicalIndex{T,Mask<:AbstractArray{Bool},Positions<:AbstractVector{T}} <: AbstractVector{T}
    mask::Mask
    positions::Positions
end

LogicalIndex(mask::AbstractArray{Bool}) = LogicalIndex(mask, ndims(mask) == 1 ? true_positions(mask) : findall(mask))
size(picks::LogicalIndex) = size(picks.positions)
getindex(picks::LogicalIndex, i::Int) = picks.positions[i]

true_positions(mask::AbstractArray{Bool}) = matching_positions(Unchanged(), mask)
function true_positions(mask::OrdinalRange{Bool})
    from = something(findfirst(mask), 1)
    return mask isa AbstractUnitRange ? (from:from+count(mask)-1) : (from:1:from+count(mask)-1)
end

"A type of array lacks the method of `getindex` or `setindex!` that all others lead to."
struct CanonicalIndexError <: Exception
    func::String
    type::Any
end

showerror(io::IO, e::CanonicalIndexError) = print(io, "CanonicalIndexError: ", e.func, " not defined for ", e.type)

index_number(i::Integer) = Int(i)
index_number(i::Bool) = invalid_index(i)

invalid_index(i) = throw(ArgumentError("invalid index: $(repr(i)) of type $(typeof(i))"))

"`Base.to_index([a,] i)` is the integer or the array that `i` stands for. A type can index with a method of it."
to_index(a, i) = to_index(i)
to_index(i) = i isa Integer ? index_number(i) : i isa AbstractArray ? i : invalid_index(i)
to_index(mask::AbstractArray{Bool}) = LogicalIndex(mask)

"""
    to_indices(a, [axes,] indices)

Turns a tuple of any indices into integers and arrays of them. A type of index that needs its axis, or spans several,
has a method with three arguments, which resolves the first index and passes on the other axes and indices.
"""
@inline function to_indices(a, given::Tuple)
    given isa Tuple{Vararg{Union{Int,CartesianIndex}}} && return spread_indices(given)
    return to_indices(a, given isa Tuple{Any} ? (OneTo(length(a)),) : axes(a), given)
end

@inline function to_indices(a, axes, given::Tuple)
    isempty(given) && return ()
    index, others = given[1], tuple_tail(given)
    is_linear_mask = index isa AbstractArray{Bool} && isempty(others) && length(axes) == 1
    resolved = is_linear_mask ? (LogicalIndex(index, true_positions(index)),) : resolved_parts(a, axes, index)
    return (resolved..., to_indices(a, later_dimensions(axes, dimensions_spanned(index)), others)...)
end

resolved_parts(a, axes::Tuple, index) = (to_index(a, index),)
resolved_parts(a, axes::Tuple, ::Colon) = (Slice(isempty(axes) ? OneTo(1) : axes[1]),)
resolved_parts(a, axes::Tuple, picks::OrdinalRange{<:Union{BitInteger,BigInt}}) = (as_axis(picks),)
resolved_parts(a, axes::Tuple, index::Union{CartesianIndex,CartesianIndices}) = index_parts(index)

dimensions_spanned(index) = Val(1)
dimensions_spanned(::Union{CartesianIndex{N},AbstractArray{CartesianIndex{N}},AbstractArray{Bool,N}}) where {N} = Val(N)

later_dimensions(dims::Tuple) = isempty(dims) ? () : tuple_tail(dims)
later_dimensions(dims::Tuple, ::Val{N}) where {N} = N == 0 ? dims : later_dimensions(later_dimensions(dims), Val(N - 1))
later_dimensions(dims::Tuple, ::Val{1}) = later_dimensions(dims)

# Replaces each Cartesian index, and each box of them, by its parts.
spread_indices(::Tuple{}) = ()
spread_indices(indices::Tuple) = (index_parts(indices[1])..., spread_indices(tuple_tail(indices))...)

index_parts(index) = (index,)
index_parts(index::CartesianIndex) = index.I
index_parts(box::CartesianIndices) = ndims(box) == 0 ? (box,) : box.indices

"Whether an index of one dimension lies within its `axis`."
checkindex(::Type{Bool}, axis::AbstractUnitRange, i) = checkindex(Bool, axis, to_index(i))
checkindex(::Type{Bool}, axis::AbstractUnitRange, i::Real) = (first(axis) <= i) & (i <= last(axis))
checkindex(::Type{Bool}, ::AbstractUnitRange, ::Colon) = true
checkindex(::Type{Bool}, axis::AbstractUnitRange, mask::AbstractArray{Bool}) = size(mask) == size(axis)
function checkindex(::Type{Bool}, axis::AbstractUnitRange, picks::AbstractArray)
    picks isa AbstractRange &&
        return isempty(picks) || (checkindex(Bool, axis, first(picks)) && checkindex(Bool, axis, last(picks)))
    for i in picks
        checkindex(Bool, axis, i) || return false
    end
    return true
end

"""
    checkbounds(Bool, a, indices...)
    checkbounds(a, indices...)

Whether the indices lie within `a`. The second form throws `BoundsError` if they don't.
"""
checkbounds(::Type{Bool}, a::AbstractArray, indices...) = within_array(a, indices)
checkbounds(a::Union{AbstractArray,AbstractString}, indices...) =
    checkbounds(Bool, a, indices...) ? nothing : throw_boundserror(a, indices)

throw_boundserror(a, indices) = throw(BoundsError(a, indices))

"Like `checkbounds`, given the axes of the array and a tuple of the indices."
checkbounds_indices(::Type{Bool}, axes::Tuple, indices::Tuple) = within_size(lengths_of(axes), indices)

within_array(a::AbstractArray, indices::Tuple) = within_size(size(a), indices)
function within_array(a::AbstractArray, indices::Tuple{Any})
    index = as_given(indices[1])
    index isa AbstractArray{Bool} && ndims(index) > 1 && return sizes_agree(size(index), size(a))
    index isa Union{CartesianIndex,AbstractArray{<:CartesianIndex}} && return within_size(size(a), indices)
    return checkindex(Bool, OneTo(length(a)), index)
end

within_size(dims::Tuple, ::Tuple{}) = element_count(dims) == 1
function within_size(dims::Tuple, indices::Tuple)
    index = as_given(indices[1])
    within_leading(dims, index) || return false
    return within_size(later_dimensions(dims, dimensions_spanned(index)), tuple_tail(indices))
end

as_given(index) = index isa LogicalIndex ? index.mask : index

# Whether an index lies within as many of the first dimensions as it spans.
within_leading(dims::Tuple, index) = checkindex(Bool, leading_axis(dims), index)
within_leading(dims::Tuple, mask::AbstractArray{Bool}) = size(mask) == padded_like(size(mask), dims)
within_leading(dims::Tuple, index::CartesianIndex) = within_size(padded_like(index.I, dims), index.I)
within_leading(dims::Tuple, box::CartesianIndices) = within_size(padded_like(box.indices, dims), box.indices)
function within_leading(dims::Tuple, picks::AbstractArray{CartesianIndex{N}}) where {N}
    for index in picks
        within_leading(dims, index) || return false
    end
    return true
end

leading_axis(dims::Tuple) = OneTo(isempty(dims) ? 1 : Int(dims[1]))

@inline function resolve_indices(a::AbstractArray, given::Tuple)
    # Such an index may be too large to resolve.
    given isa Tuple{Union{UInt64,Int128,UInt128,BigInt}} && checkbounds(a, given...)
    indices = to_indices(a, given)
    checkbounds(Bool, a, indices...) || throw(index_error(a, indices))
    return indices isa Dims ? indices : without_masks(indices)
end

without_masks(::Tuple{}) = ()
without_masks(indices::Tuple) =
    (indices[1] isa LogicalIndex ? indices[1].positions : indices[1], without_masks(tuple_tail(indices))...)

# The error names the range that each `:` stands for.
index_error(a::AbstractArray, indices::Dims) = BoundsError(a, indices)
@primitive @noinline index_error(a::AbstractArray, indices::Tuple) =
    BoundsError(a, map(index -> index isa Slice ? UnitRange(index) : as_given(index), indices))

# The indices that `picks` selects from a collection that is no array.
resolve_index(picks, axis::OneTo, owner) =
    checkindex(Bool, axis, picks) ? resolve_indices(axis, (picks,))[1] : throw(BoundsError(owner, (picks,)))

# The size of what resolved indices select.
selected_size(::Tuple{}) = ()
selected_size(indices::Tuple) = (size(indices[1])..., selected_size(tuple_tail(indices))...)

# Whether these are the indices that the array's own methods must take.
is_canonical(a::AbstractArray, indices::Tuple) = indices isa (IndexStyle(a) isa IndexLinear ? Dims{1} : Dims{ndims(a)})

canonical(a::AbstractArray, subscripts::Dims) =
    IndexStyle(a) isa IndexCartesian ? full_subscripts(size(a), subscripts) :
    length(subscripts) == 1 ? subscripts : (linear_index(size(a), subscripts),)

@inline function getindex(a::AbstractArray, given...)
    is_canonical(a, given) && throw(CanonicalIndexError("getindex", typeof(a)))
    indices = resolve_indices(a, given)
    indices isa Dims && return a[canonical(a, indices)...]
    return selection(a, indices...)
end

# What indices that have been resolved and checked select.
function selection(a::AbstractArray, indices...)
    require_one_based_indexing(a)
    return gather!(similar(a, eltype(a), selected_size(indices)), a, indices...)
end

getindex(a::Array, index::CartesianIndex) = a[index.I...]

function getindex(a::Array{T}, picks::UnitRange{Int}) where {T}
    n = length(picks)
    n == 0 || (1 <= first(picks) && last(picks) <= length(a)) || throw(BoundsError(a, (picks,)))
    return array_copy!(array_new(Vector{T}, n), 1, a, first(picks), n)
end

function gather!(dest::AbstractArray, a::AbstractArray, picks)
    at = 0
    for i in picks
        dest[at+=1] = a[i]
    end
    return dest
end

# Fewer elements don't pay for the call of the runtime.
const SHORTEST_BULK_COPY = 32

function gather!(dest::AbstractArray, a::AbstractArray, rows, columns, others...)
    at = 0
    for page in product(others...), j in columns
        if a isa Union{Array,BitArray,DenseView} && rows isa AbstractUnitRange && length(rows) >= SHORTEST_BULK_COPY
            copyto!(dest, at + 1, a, LinearIndices(a)[first(rows), j, page...], length(rows))
            at += length(rows)
        elseif is_linear(a) && eltype(rows) === Int && (j, page...) isa Dims
            gather_column!(dest, at, a, linear_index(size(a), (1, j, page...)) - 1, rows)
            at += length(rows)
        else
            for i in rows
                dest[at+=1] = a[i, j, page...]
            end
        end
    end
    return dest
end

# In a function of its own, the loop has a counter that the optimizer can follow.
function gather_column!(dest::AbstractArray, at::Int, a::AbstractArray, before::Int, rows)
    for k in 1:length(rows)
        dest[at+k] = a[before+rows[k]]
    end
end

@inline function setindex!(a::AbstractArray, x, given...)
    is_canonical(a, given) && throw(CanonicalIndexError("setindex!", typeof(a)))
    indices = resolve_indices(a, given)
    if indices isa Dims
        a[canonical(a, indices)...] = x
    else
        check_assignable(x, indices)
        scatter!(a, unaliased(a, x), unaliased_each(a, indices)...)
    end
    return a
end

setindex!(a::Array, x, index::CartesianIndex) = setindex!(a, x, index.I...)

unaliased_each(dest, ::Tuple{}) = ()
unaliased_each(dest, sources::Tuple) = (unaliased(dest, sources[1]), unaliased_each(dest, tuple_tail(sources))...)

check_assignable(x, ::Tuple) =
    throw(ArgumentError("`=` cannot assign a single value to several elements; use `.=` for that"))

function check_assignable(source::AbstractArray, indices::Tuple)
    wanted = selected_size(indices)
    length(source) == element_count(wanted) || mismatched_assignment(source, wanted)
    length(indices) == 1 || ndims(source) == 1 || size(source) == wanted ||
        without_ones(size(source)) == without_ones(wanted) || mismatched_assignment(source, wanted)
    return nothing
end

@primitive without_ones(dims::Tuple) = filter(!=(1), dims)

mismatched_assignment(source::AbstractArray, wanted::Tuple) =
    throw(DimensionMismatch("tried to assign $(size_text(size(source))) array to $(size_text(wanted)) destination"))

function scatter!(a::AbstractArray, source::AbstractArray, picks)
    picks isa AbstractUnitRange && return copyto!(a, first(picks), source)
    at = 0
    for i in picks
        a[i] = source[at+=1]
    end
    return a
end

function scatter!(a::AbstractArray, source::AbstractArray, rows, columns, others...)
    at = 0
    for page in product(others...), j in columns, i in rows
        a[i, j, page...] = source[at+=1]
    end
    return a
end

get(a::AbstractArray, i::Union{Integer,CartesianIndex}, default) = checkbounds(Bool, a, i) ? a[i] : default
get(a::AbstractArray, subscripts::Dims, default) = checkbounds(Bool, a, subscripts...) ? a[subscripts...] : default
get(f::Callable, a::AbstractArray, i::Union{Integer,CartesianIndex}) = checkbounds(Bool, a, i) ? a[i] : f()
get(f::Callable, a::AbstractArray, subscripts::Dims) = checkbounds(Bool, a, subscripts...) ? a[subscripts...] : f()
get(a::AbstractArray, picks::AbstractRange, default) = padded_selection(a, (picks,), default)
get(a::AbstractArray, picks::Tuple{AbstractVector{Int},Vararg{AbstractVector{Int}}}, default) =
    padded_selection(a, picks, default)
get(a::AbstractArray, picks::AbstractVector{<:AbstractVector{Int}}, default) = padded_selection(a, Tuple(picks), default)

# Like `a[picks...]`, with `default` wherever that lies outside `a`. The elements take the type of `default`.
padded_selection(a::AbstractArray, picks::Tuple, default) =
    typeof(default)[get(a, subscripts, default) for subscripts in product(picks...)]

"Whether an array has an element at the indices, and that element has been set."
function isassigned(a::AbstractArray, indices::Union{Integer,CartesianIndex}...)
    subscripts = to_indices(a, indices)
    return checkbounds(Bool, a, subscripts...) && is_set(a, canonical(a, subscripts)...)
end

function is_set(a::AbstractArray, subscripts::Int...)
    try
        a[subscripts...]
    catch problem
        problem isa UndefRefError ? (return false) : rethrow()
    end
    return true
end
is_set(a::Array, i::Int) = array_assigned(a, i)
