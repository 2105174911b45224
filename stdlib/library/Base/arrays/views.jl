# Views, which show a part of an array without copying it, and the slices of an array as a collection of views.

export SubArray, view, @view, @views, parentindices, selectdim, eachrow, eachcol, eachslice, mapslices
export AbstractSlices, Slices, RowSlices, ColumnSlices

"A view of the elements that `indices` select from `parent`. `L` says whether they lie evenly spaced in it."
struct SubArray{T,N,P,I,L} <: AbstractArray{T,N}
    parent::P
    indices::I
    dims::NTuple{N,Int}
end

SubArray(a::AbstractArray, indices::Tuple) = new_view(a, without_masks(to_indices(a, indices)))

"""
Like indexing, but the result shares its elements with `a`.

Example:

    a = [1, 2, 3]; view(a, 1:2) .= 0
    a  # => [0, 0, 3]
"""
view(a::AbstractArray, indices...) = view_of(a, resolve_indices(a, indices))

# The parts of these are as lazy as a view.
view_of(r::AbstractRange, indices::Tuple{OrdinalRange}) = selection(r, indices[1])
view_of(box::CartesianIndices{N}, indices::NTuple{N,OrdinalRange}) where {N} = selection(box, indices...)

# Writing through a view must not change its indices.
view_of(a::AbstractArray, indices::Tuple) = new_view(a, unaliased_each(a, indices))

# A view of a view refers straight to the array beneath, if each index there makes at most one dimension.
function view_of(v::SubArray, given::Tuple)
    indices = unaliased_each(v, given)
    is_simple = length(indices) == ndims(v) && indices isa Tuple{Vararg{Union{Int,AbstractArray{<:Integer}}}} &&
        v.indices isa Tuple{Vararg{Union{Int,AbstractVector{Int}}}}
    return is_simple ? new_view(v.parent, indices_in_parent(v.indices, indices)) : new_view(v, indices)
end

function new_view(a::AbstractArray{T}, indices::Tuple) where {T}
    dims = selected_size(indices)
    return new_struct(SubArray{T,length(dims),typeof(a),typeof(indices),is_linear(a) && is_evenly_spaced(indices)}, a,
        indices, dims)
end

function is_evenly_spaced(indices::Tuple)
    isempty(indices) && return true
    index, others = indices[1], tuple_tail(indices)
    index isa Int && return is_evenly_spaced(others)
    others isa Dims && return index isa AbstractRange
    return index isa Slice && others[1] isa AbstractUnitRange && is_evenly_spaced(others)
end

# Takes as many of `picks` for each of a view's own indices as that has dimensions.
indices_in_parent(::Tuple{}, ::Tuple{}) = ()
indices_in_parent(own::Tuple{Int,Vararg}, picks::Tuple) = (own[1], indices_in_parent(tuple_tail(own), picks)...)
indices_in_parent(own::Tuple{AbstractVector,Vararg}, picks::Tuple) =
    (narrowed(own[1], picks[1]), indices_in_parent(tuple_tail(own), tuple_tail(picks))...)
function indices_in_parent(own::Tuple{AbstractArray,Vararg}, picks::Tuple)
    n = ndims(own[1])
    return (own[1][picks[1:n]...], indices_in_parent(tuple_tail(own), without_first(picks, n))...)
end

narrowed(index::AbstractVector, pick) = pick isa Slice ? index : index isa Slice ? pick : index[pick]
narrowed(index::OrdinalRange, i::Int) = value_at(index, i)

IndexStyle(::Type{SubArray{T,N,P,I,true}}) where {T,N,P,I} = IndexLinear()
size(v::SubArray) = v.dims
parent(v::SubArray) = v.parent
storage_root(v::SubArray) = storage_root(v.parent)
copy(v::SubArray) = ndims(v) == 0 ? fill(v[]) : v.parent[v.indices...]
similar(v::SubArray, ::Type{T}, dims::Dims) where {T} = similar(v.parent, T, dims)

# Julia names a parent that has one dimension for each index, and drops the surplus indices that select nothing.
function show_origin(io::IO, v::SubArray)
    v.indices isa Tuple{Vararg{Union{Int,AbstractArray{<:Integer}}}} ||
        return show_wrapped(io, "view", v.parent, v.indices...)
    n = ndims(v.parent)
    indices = v.indices[n+1:end] isa Dims ? v.indices[1:min(n, end)] : v.indices
    shown = length(indices) == n ? v.parent : reshape(v.parent, Val(length(indices)))
    return show_wrapped(io, "view", shown, indices...)
end

"The indices in its parent that a view shows."
parentindices(v::SubArray) = v.indices
parentindices(a::AbstractArray) = axes(a)

@inline function position_in_parent(v::SubArray, subscripts::Dims)
    within_array(v, subscripts) || throw(BoundsError(v, subscripts))
    if subscripts isa Dims{1} && ndims(v) > 1 && IndexStyle(v) isa IndexLinear
        dims = size(v.parent)
        return (linear_index(dims, first_of_each_index(v.indices)) + spacing(dims, v.indices) * (subscripts[1] - 1),)
    end
    return indices_in_parent(v.indices, full_subscripts(size(v), subscripts))
end

# A view whose elements lie together in memory.
const DenseView{T} = SubArray{T,<:Any,<:Array,<:Tuple{AbstractUnitRange,Vararg},true}
const Contiguous{T} = Union{Array{T},DenseView{T}}

# How many elements of the `Array` beneath come before the first.
items_before(::Array) = 0
items_before(v::DenseView) = linear_index(size(v.parent), first_of_each_index(v.indices)) - 1

function copy_elements!(dest::Contiguous{T}, at::Int, source::Contiguous{T}, source_at::Int, count::Int) where {T}
    checkbounds(dest, at:at+count-1)
    checkbounds(source, source_at:source_at+count-1)
    array_copy!(parent(dest), items_before(dest) + at, parent(source), items_before(source) + source_at, count)
    return dest
end

first_of_each_index(::Tuple{}) = ()
first_of_each_index(indices::Tuple) = (first(indices[1]), first_of_each_index(tuple_tail(indices))...)

# How far apart in the parent the elements of an evenly spaced view of several dimensions lie.
spacing(dims::Tuple, indices::Tuple) =
    indices[1] isa Int ? length(leading_axis(dims)) * spacing(later_dimensions(dims), tuple_tail(indices)) : 1

@inline getindex(v::SubArray, subscripts::Int...) = v.parent[position_in_parent(v, subscripts)...]
is_set(v::SubArray, subscripts::Int...) = isassigned(v.parent, position_in_parent(v, subscripts)...)

@inline function setindex!(v::SubArray, x, subscripts::Int...)
    v.parent[position_in_parent(v, subscripts)...] = x
    return v
end

# A view if the indices select several elements of an array, and otherwise what indexing gives.
maybe_view(collection, indices...) = collection[indices...]
maybe_view(a::AbstractArray, indices...) =
    indices isa Tuple{Vararg{Union{Number,CartesianIndex}}} ? a[indices...] : view(a, indices...)

# The target of `a[indices...] .= x`.
dotview(collection, indices...) = maybe_view(collection, indices...)

# Indexing this calls `select`, so the macros can leave `end` in its brackets.
struct Viewing{F,A}
    select::F
    collection::A
end

@primitive begin
    firstindex(viewing::Viewing) = firstindex(viewing.collection)
    lastindex(viewing::Viewing) = lastindex(viewing.collection)
    firstindex(viewing::Viewing, d) = firstindex(viewing.collection, d)
    lastindex(viewing::Viewing, d) = lastindex(viewing.collection, d)
end
getindex(viewing::Viewing, indices...) = viewing.select(viewing.collection, indices...)

viewing_code(select::Function, collection, indices) = Expr(:ref, Expr(:call, Viewing, select, collection), indices...)

"""
`@view a[indices...]` is `view(a, indices...)`, with `begin` and `end` allowed.

Example:

    a = [1, 2, 3]; fill!(@view(a[2:end]), 0)
    a  # => [1, 0, 0]
"""
macro view(code)
    isexpr(code, :ref) ||
        throw(ArgumentError("Invalid use of @view macro: argument must be a reference expression A[...]."))
    return esc(viewing_code(view, code.args[1], code.args[2:end]))
end

"`@views code` makes every slice of an array in the code a view."
macro views(code)
    return esc(with_views(code))
end

function with_views(code)
    code isa Expr || return code
    args = Any[with_views(arg) for arg in code.args]
    code.head === :ref && return viewing_code(maybe_view, args[1], args[2:end])
    endswith(String(code.head), '=') && (args[1] = target_with_views(code.args[1]))
    return Expr(code.head, args...)
end

# What is assigned to must stay an indexing expression.
function target_with_views(target)
    isexpr(target, :tuple) && return Expr(:tuple, map(target_with_views, target.args)...)
    return isexpr(target, :ref) ? Expr(:ref, map(with_views, target.args)...) : with_views(target)
end

"A view of the part of `a` that has the index `i` in dimension `d`."
@primitive function selectdim(a::AbstractArray, d::Integer, i)
    d < 1 && no_such_dimension(d)
    d > ndims(a) && i != 1 && throw(BoundsError(a, i))
    return view(a, ntuple(k -> k == d ? i : (:), Val(ndims(a)))...)
end

"The supertype of arrays whose elements are slices of another array."
abstract type AbstractSlices{T,N} <: AbstractArray{T,N} end

"""
The slices of an array, as an array of views. `slicemap` has, for each dimension of the parent, `:` or the dimension of
the slices that it follows.
"""
struct Slices{P,M<:Tuple,A<:Tuple,S,N} <: AbstractSlices{S,N}
    parent::P
    slicemap::M
    axes::A

    Slices{P,M,A,S,N}(parent, slicemap, axes) where {P,M,A,S,N} = new{P,M,A,S,N}(parent, slicemap, axes)
end

"What `eachrow` gives."
const RowSlices{P<:AbstractMatrix,A,S<:AbstractVector} = Slices{P,Tuple{Int,Colon},A,S,1}

"What `eachcol` gives."
const ColumnSlices{P<:AbstractMatrix,A,S<:AbstractVector} = Slices{P,Tuple{Colon,Int},A,S,1}

function Slices(a::AbstractArray, slicemap::Tuple, axes::Tuple)
    sample = new_view(a, to_indices(a, slice_indices(slicemap, padded_like(axes, ()))))
    View = a isa SubArray && !isempty(a) ? typeof(view_of(a, sample.indices)) : typeof(sample)
    return Slices{typeof(a),typeof(slicemap),typeof(axes),View,length(axes)}(a, slicemap, axes)
end

slice_indices(::Tuple{}, ::Tuple) = ()
slice_indices(slicemap::Tuple, subscripts::Tuple) =
    (slicemap[1] isa Colon ? (:) : subscripts[slicemap[1]], slice_indices(tuple_tail(slicemap), subscripts)...)

size(slices::Slices) = lengths_of(slices.axes)
parent(slices::Slices) = slices.parent

function getindex(slices::Slices{P,M,A,S,N}, subscripts::Vararg{Int,N}) where {P,M,A,S,N}
    checkbounds(slices, subscripts...)
    return view(slices.parent, slice_indices(slices.slicemap, subscripts)...)
end

function setindex!(slices::Slices{P,M,A,S,N}, x, subscripts::Vararg{Int,N}) where {P,M,A,S,N}
    checkbounds(slices, subscripts...)
    slices.parent[slice_indices(slices.slicemap, subscripts)...] = x
    return slices
end

"""
The rows of a matrix, as views.

Example:

    map(sum, eachrow([1 2; 3 4]))  # => [3, 7]
"""
eachrow(a::AbstractMatrix) = Slices(a, (1, :), (axes(a, 1),))
eachrow(v::AbstractVector) = eachrow(reshape(v, length(v), 1))

"""
The columns of a matrix, as views.

Example:

    map(sum, eachcol([1 2; 3 4]))  # => [4, 6]
"""
eachcol(a::AbstractMatrix) = Slices(a, (:, 1), (axes(a, 2),))
eachcol(v::AbstractVector) = eachcol(reshape(v, length(v), 1))

"The views of `a` for each index in the dimensions `dims`. With `drop = false` they keep the dimensions of `a`."
@primitive function eachslice(a::AbstractArray; dims, drop::Bool = true)
    chosen = Tuple(dims)
    all(in(1:ndims(a)), chosen) && (dims isa Integer || allunique(chosen)) ||
        throw(DimensionMismatch("Invalid dimension $dims"))
    slicemap = ntuple(d -> d in chosen ? (drop ? findfirst(==(d), chosen) : d) : (:), ndims(a))
    return Slices(a, slicemap,
        drop ? picked(axes(a), chosen) : ntuple(d -> d in chosen ? axes(a, d) : OneTo(1), ndims(a)))
end

"Calls `f` on each slice of `a` that spans the dimensions `dims`, and joins the results in the places of the slices."
function mapslices(f, a::AbstractArray; dims)
    spanned = sort!(unique(collect(Int, Tuple(dims))))
    for d in spanned
        1 <= d <= ndims(a) || throw(ArgumentError("dimension $d out of range (1:$(ndims(a)))"))
    end
    slices = eachslice(a; dims = setdiff(1:ndims(a), spanned), drop = false)
    results = [as_block(f(copy(slice))) for slice in slices]
    extents = collect(size(slices))
    for (k, d) in enumerate(spanned)
        extents[d] = size(first(results), k)
    end
    dest = Array{joined_eltype(vec(results))}(undef, extents...)
    for index in CartesianIndices(results)
        dest[slice_indices(slices.slicemap, index.I)...] = isempty(spanned) ? only(results[index]) : results[index]
    end
    return dest
end

as_block(x) = x isa AbstractArray ? x : fill(x)
