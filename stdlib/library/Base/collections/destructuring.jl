# What `a, b = x` and `a, b... = x` call.

function indexed_iterate(itr, i::Int, state...)
    next = iterate(itr, state...)
    next === nothing && throw(BoundsError(itr, i))
    return next
end

const FieldCollection = Union{Tuple,NamedTuple,Pair}

@primitive begin
    indexed_iterate(x::FieldCollection, i::Int) = (getfield(x, i), add_int(i, 1))
    indexed_iterate(x::FieldCollection, i::Int, state) = (getfield(x, i), add_int(i, 1))
    indexed_iterate(a::Array, i::Int) = (array_get(a, i), add_int(i, 1))
    indexed_iterate(a::Array, i::Int, state) = (array_get(a, i), add_int(i, 1))
end

"The items that are left at an iteration state, in a collection of a like kind."
rest(itr) = itr
rest(itr, state) = Rest(itr, state)
@primitive rest(t::Tuple, i::Int) = without_first(t, i - 1)
@primitive rest(nt::NamedTuple, i::Int) = named_tuple(rest(keys(nt), i), rest(Tuple(nt), i))
rest(a::AbstractArray) = vec(collect(a))
rest(a::AbstractArray, state) = collect(Rest(a, state))
rest(a::Array, i::Int) = a[i:end]
rest(s::Utf8, i::Int = 1) = SubString(s, i)
rest(s::AbstractString, state...) = join(isempty(state) ? s : Rest(s, state[1]))

"Like `rest`, but gives the last `n` items apart: `(middle, last_items)`."
split_rest(itr, n::Int, state...) = split_off_last(rest(itr, state...), n)

split_off_last(itr, n::Int) = split_off_last(collect(itr), n)

function split_off_last(nt::NamedTuple, n::Int)
    return map(named_tuple, split_off_last(keys(nt), n), split_off_last(Tuple(nt), n))
end

function split_off_last(items::Union{Tuple,AbstractVector,AbstractString}, n::Int)
    kept = length(items) - n
    kept < 0 && items isa Tuple && throw(BoundsError(items, kept))
    kept < 0 && throw(ArgumentError("too few items: $n must follow the `...`, but only $(length(items)) are left"))
    return items isa AbstractString ? (first(items, kept), last(items, n)) : (items[1:kept], items[kept+1:end])
end

struct Rest{I,S}
    source::I
    state::S
end

iterate(r::Rest, state = r.state) = iterate(r.source, state)
eltype(::Type{<:Rest{I}}) where {I} = eltype(I)
IteratorEltype(::Type{<:Rest{I}}) where {I} = IteratorEltype(I)
IteratorSize(::Type{<:Rest{I}}) where {I} = IteratorSize(I) isa IsInfinite ? IsInfinite() : SizeUnknown()
