# Vectors whose items are found one by one, for `eachsplit` and `walkdir`.
#
# A loop takes the items from the source as it needs them, as from Julia's iterators.
# Programs may also index these results, so any other use collects all the items once, and keeps them.

"A vector of the items of `source`, which has `first_state(source)` and `iterate(source, state)`."
mutable struct LazyVector{T,S} <: AbstractVector{T}
    # It is unset until it is needed. It comes first, since the compiler reads the wrapped type from the first field.
    items::Vector{T}
    source::S

    function LazyVector{T}(source::S) where {T,S}
        v = new{T,S}()
        v.source = source
        return v
    end
end

@inline function iterate(v::LazyVector, (index, state) = (1, first_state(v.source)))
    if isdefined(v, :items)
        return index > length(v.items) ? nothing : (v.items[index], (index + 1, state))
    end
    next = iterate(v.source, state)
    return next === nothing ? nothing : (next[1], (index + 1, next[2]))
end

# For other arrays, these would ask for the length or index.
IteratorSize(::Type{<:LazyVector}) = SizeUnknown()
reduce_items(f, op::Union{Adding,typeof(+)}, v::LazyVector, init::NoInit, ::Colon) = fold_items(f, op, v, init)
isempty(v::LazyVector) = iterate(v) === nothing
first(v::LazyVector) = invoke(first, Tuple{Any}, v)
first(v::LazyVector, n::Integer) = collect(Take(v, checked_count(n)))

unwrapped_items(v::LazyVector) = isdefined(v, :items) ? v.items : (v.items = collect(v))

size(v::LazyVector) = size(unwrapped_items(v))
IndexStyle(::Type{<:LazyVector}) = IndexLinear()
getindex(v::LazyVector, i::Int) = unwrapped_items(v)[i]
setindex!(v::LazyVector, x, i::Int) = (unwrapped_items(v)[i] = x; v)

show(io::IO, v::LazyVector) = show(io, unwrapped_items(v))
show(io::IO, mime::PlainText, v::LazyVector) = show(io, mime, unwrapped_items(v))
