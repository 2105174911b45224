# Indexing any array with any kind of index.
#
# Indices are first resolved: each becomes an `Int` or an array of them, and is checked against its axis. A lone
# index counts through all elements. There is one method of `getindex` for all arrays, so none that a program adds is
# ambiguous with it.

export checkbounds, checkindex, to_indices, CanonicalIndexError

"What `:` resolves to: all indices of a dimension."
struct Slice{T<:AbstractUnitRange} <: AbstractUnitRange{Int}
    indices::T
end

first(slice::Slice) = first(slice.indices)
last(slice::Slice) = last(slice.indices)
length(slice::Slice) = length(slice.indices)
iterate(slice::Slice, state...) = iterate(slice.indices, state...)
show(io::IO, slice::Slice) = print(io, "Base.Slice(", slice.indices, ')')

"A type of array lacks the method of `getindex` or `setindex!` that all others lead to."
struct CanonicalIndexError <: Exception
    func::String
    type::Any
end

showerror(io::IO, e::CanonicalIndexError) = print(io, "CanonicalIndexError: ", e.func, " not defined for ", e.type)

index_number(i::Integer) = Int(i)
index_number(i::Bool) = invalid_index(i)

invalid_index(i) = throw(ArgumentError("invalid index: $(repr(i)) of type $(typeof(i))"))

"`Base.to_index(i)` is the integer or the array that `i` stands for as an index. A type can index with a method of it."
to_index(i) = i isa Integer ? index_number(i) : i isa AbstractArray ? i : invalid_index(i)

# Replaces each Cartesian index, and each box of them, by its parts.
spread_indices(::Tuple{}) = ()
spread_indices(indices::Tuple) = (index_parts(indices[1])..., spread_indices(tuple_tail(indices))...)

index_parts(index::Union{Real,AbstractArray,Colon}) = (index,)
index_parts(index) = (to_index(index),)
index_parts(index::CartesianIndex) = index.I
index_parts(box::CartesianIndices) = box.indices

"Whether an index of one dimension lies within its `axis`."
checkindex(::Type{Bool}, axis::AbstractUnitRange, i) = invalid_index(i)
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
checkbounds(::Type{Bool}, a::AbstractArray, indices...) = within_array(a, spread_indices(indices))
checkbounds(a::Union{AbstractArray,AbstractString}, indices...) =
    checkbounds(Bool, a, indices...) ? nothing : throw_boundserror(a, indices)

throw_boundserror(a, indices) = throw(BoundsError(a, indices))

within_array(a::AbstractArray, indices::Tuple) = within_size(size(a), indices)
within_array(a::AbstractArray, indices::Tuple{Any}) = within_elements(a, indices[1])

within_elements(a::AbstractArray, index) = checkindex(Bool, OneTo(length(a)), index)
function within_elements(a::AbstractArray, picks::AbstractArray)
    eltype(picks) === Bool && ndims(picks) > 1 && return sizes_agree(size(picks), size(a))
    holds_positions(picks) || return checkindex(Bool, OneTo(length(a)), picks)
    for index in picks
        checkbounds(Bool, a, index) || return false
    end
    return true
end

holds_positions(picks::AbstractArray) =
    eltype(picks) <: CartesianIndex || (eltype(picks) === Any && !isempty(picks) && first(picks) isa CartesianIndex)

within_size(dims::Tuple, ::Tuple{}) = element_count(dims) == 1
within_size(dims::Tuple, indices::Tuple) =
    checkindex(Bool, leading_axis(dims), indices[1]) && within_size(later_dimensions(dims), tuple_tail(indices))

leading_axis(dims::Tuple) = OneTo(isempty(dims) ? 1 : Int(dims[1]))
later_dimensions(dims::Tuple) = isempty(dims) ? () : tuple_tail(dims)

@inline function resolve_indices(a::AbstractArray, given::Tuple)
    checkbounds(Bool, a, given...) || throw(index_error(a, given))
    return to_indices(a, given)
end

# The error names the range that each `:` stands for.
index_error(a::AbstractArray, given::Dims) = BoundsError(a, given)
@primitive @noinline function index_error(a::AbstractArray, given::Tuple)
    indices = Any[spread_indices(given)...]
    for (d, index) in enumerate(indices)
        index isa Bool && invalid_index(index)
        index isa Colon && (indices[d] = 1:size(a, d))
    end
    return BoundsError(a, Tuple(indices))
end

"`to_indices(a, indices)` turns a tuple of any indices into integers and arrays of them."
function to_indices(a::AbstractArray, given::Tuple)
    indices = spread_indices(given)
    return length(indices) == 1 ? (linear_picks(a, indices[1]),) : resolve_each(size(a), indices)
end

resolve_each(::Tuple, ::Tuple{}) = ()
resolve_each(dims::Tuple, indices::Tuple) =
    (resolved(indices[1], leading_axis(dims)), resolve_each(later_dimensions(dims), tuple_tail(indices))...)

linear_picks(a::AbstractArray, index) = resolved(index, OneTo(length(a)))
linear_picks(a::AbstractArray, picks::AbstractArray) =
    holds_positions(picks) ? collect(Int, Generator(Linearizing(size(a)), picks)) : resolved(picks, OneTo(length(a)))

struct Linearizing{D<:Tuple}
    dims::D
end

applied(linearizing::Linearizing, index::CartesianIndex) = linear_index(linearizing.dims, index.I)

# The indices that `picks` selects from a collection that is no array.
resolve_index(picks, axis::OneTo, owner) =
    checkindex(Bool, axis, picks) ? resolved(picks, axis) : throw(BoundsError(owner, (picks,)))

resolved(i, ::OneTo) = i isa Integer ? index_number(i) : invalid_index(i)
resolved(::Colon, axis::OneTo) = Slice(axis)
resolved(picks::AbstractArray{Int}, ::OneTo) = picks
resolved(picks::AbstractArray, axis::OneTo) =
    picks isa OrdinalRange{<:Integer} ? as_axis(picks) : collect(Int, Generator(Resolving(), picks))
resolved(mask::AbstractArray{Bool}, ::OneTo) = matching_positions(Unchanged(), mask)

struct Resolving end
applied(::Resolving, i) = i isa Integer ? index_number(i) : invalid_index(i)

# A mask or an array of positions may span several dimensions. Beside other indices, it becomes a linear index into
# those dimensions merged into one.
const Spanning = Union{AbstractArray{Bool,2},AbstractArray{Bool,3},Array{<:CartesianIndex}}

needs_merging(indices::Tuple) = !(indices isa Tuple{Any}) && has_spanning(indices)
has_spanning(indices::Tuple) = !isempty(indices) && (indices[1] isa Spanning || has_spanning(tuple_tail(indices)))

dimensions_spanned(index::Spanning) = eltype(index) === Bool ? ndims(index) : length(zero(eltype(index)))

@primitive function within_size(dims::Tuple, indices::Tuple{Spanning,Vararg})
    span = dimensions_spanned(indices[1])
    spanned = LinearIndices(ntuple(d -> get(dims, d, 1), span))
    return checkbounds(Bool, spanned, indices[1]) && within_size(dims[span+1:end], tuple_tail(indices))
end

@primitive function with_merged_dimensions(a::AbstractArray, given::Tuple)
    extents, indices, d = Int[], Any[], 0
    for index in spread_indices(given)
        span = index isa Spanning ? dimensions_spanned(index) : 1
        spanned = LinearIndices(ntuple(k -> size(a, d + k), span))
        index isa Spanning && !checkbounds(Bool, spanned, index) && throw(BoundsError(a, given))
        push!(indices, index isa Spanning ? spanned[index] : index)
        push!(extents, length(spanned))
        d += span
    end
    prod(extents) == length(a) || throw(BoundsError(a, given))
    return (reshape(a, extents...), indices...)
end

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
    needs_merging(given) && return getindex(with_merged_dimensions(a, given)...)
    indices = resolve_indices(a, given)
    indices isa Dims && return a[canonical(a, indices)...]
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

function gather!(dest::AbstractArray, a::AbstractArray, rows, columns, others...)
    at = 0
    for page in product(others...), j in columns, i in rows
        dest[at+=1] = a[i, j, page...]
    end
    return dest
end

@inline function setindex!(a::AbstractArray, x, given...)
    is_canonical(a, given) && throw(CanonicalIndexError("setindex!", typeof(a)))
    needs_merging(given) && return (view(a, given...)[:] = x; a)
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

# Like `a[picks...]`, with `default` wherever that lies outside `a`. The elements take the type of `default`.
padded_selection(a::AbstractArray, picks::Tuple, default) =
    typeof(default)[get(a, subscripts, default) for subscripts in product(picks...)]

"Whether an array has an element at the indices, and that element has been set."
function isassigned(a::AbstractArray, indices::Union{Integer,CartesianIndex}...)
    checkbounds(Bool, a, indices...) || return false
    return is_set(a, canonical(a, resolve_indices(a, indices))...)
end

is_set(a::AbstractArray, subscripts::Int...) = true
is_set(a::Array, i::Int) = array_assigned(a, i)
