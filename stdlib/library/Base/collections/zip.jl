# Iterators over tuples of items: `zip`, `enumerate` and `product`.

export zip, enumerate

struct Zip{Sources<:Tuple}
    sources::Sources
end

"""
Gives tuples of the matching items of several iterators, until one of them ends.

Example:

    collect(zip(1:2, "ab"))  # => [(1, 'a'), (2, 'b')]
"""
zip(sources...) = Zip(sources)

iterate(z::Zip) = any_stateful(z.sources) ? advance_sparingly(z.sources, no_states(z.sources)) : start_each(z.sources)
iterate(z::Zip, states::Tuple) = advance_each(z.sources, states)
iterate(z::Zip, state::SparingState) = advance_sparingly(z.sources, state.states)

# Both give the items and the states as two tuples, or `nothing` when a source has ended.
start_each(::Tuple{}) = ((), ())
function start_each(sources::Tuple)
    next = iterate(sources[1])
    return next === nothing ? nothing : joined_steps(next, start_each(tuple_tail(sources)))
end

advance_each(::Tuple{}, ::Tuple{}) = ((), ())
function advance_each(sources::Tuple, states::Tuple)
    next = iterate(sources[1], states[1])
    return next === nothing ? nothing : joined_steps(next, advance_each(tuple_tail(sources), tuple_tail(states)))
end

joined_steps(next, others) = others === nothing ? nothing : ((next[1], others[1]...), (next[2], others[2]...))

function length(z::Zip)
    IteratorSize(z) isa IsInfinite && throw(ArgumentError("iterator is of undefined length"))
    return shortest_length(z.sources)
end

shortest_length(::Tuple{}) = typemax(Int)
function shortest_length(sources::Tuple)
    others = shortest_length(tuple_tail(sources))
    return IteratorSize(sources[1]) isa IsInfinite ? others : min(length(sources[1]), others)
end

size(z::Zip) = map(size, z.sources) isa Tuple{Vararg{Tuple{Any}}} ? (length(z),) : common_size(z.sources...)
axes(z::Zip) = axes_of(size(z))
show(io::IO, z::Zip) = print(io, "zip", length(z.sources) == 1 ? "($(repr(z.sources[1])))" : z.sources)
last(z::Zip) = last(collect(z))

eltype(::Type{Zip{Sources}}) where {Sources} = tuple_of_eltypes(Sources)
IteratorEltype(::Type{Zip{Sources}}) where {Sources} = joint_eltype_trait(traits_of(IteratorEltype, Sources)...)
IteratorSize(::Type{Zip{Sources}}) where {Sources} = zipped_size(traits_of(IteratorSize, Sources)...)

# The short cases are spelled out so that inference can follow them.
tuple_of_eltypes(::Type{Tuple{A,B}}) where {A,B} = tuple_type(eltype(A), eltype(B))
tuple_of_eltypes(::Type{Tuple{A,B,C}}) where {A,B,C} = tuple_type(eltype(A), eltype(B), eltype(C))
@primitive tuple_of_eltypes(Sources::Type) = tuple_type(map(eltype, type_parameters(Sources))...)

# No tuple has an item of type `Union{}`.
tuple_type(::Type{A}, ::Type{B}) where {A,B} = A === Union{} || B === Union{} ? Union{} : Tuple{A,B}
tuple_type(::Type{A}, ::Type{B}, ::Type{C}) where {A,B,C} =
    tuple_type(A, B) === Union{} || C === Union{} ? Union{} : Tuple{A,B,C}
tuple_type(types::Type...) = Union{} in types ? Union{} : Tuple{types...}

traits_of(trait::Type, ::Type{Tuple{A,B}}) where {A,B} = (trait_of(trait, A), trait_of(trait, B))
traits_of(trait::Type, ::Type{Tuple{A,B,C}}) where {A,B,C} = (trait_of(trait, A), traits_of(trait, Tuple{B,C})...)
traits_of(trait::Type, Sources::Type) = map(trait, type_parameters(Sources))

trait_of(::Type{IteratorSize}, T::Type) = IteratorSize(T)
trait_of(::Type{IteratorEltype}, T::Type) = IteratorEltype(T)

joint_eltype_trait(traits...) = traits isa Tuple{Vararg{HasEltype}} ? HasEltype() : EltypeUnknown()

function zipped_size(traits...)
    traits isa Tuple{Vararg{IsInfinite}} && return IsInfinite()
    traits isa Tuple{Vararg{typeof(traits[1])}} && return traits[1]
    return traits isa Tuple{Vararg{Union{SizeKnown,IsInfinite}}} ? HasLength() : SizeUnknown()
end

struct Enumerate{I}
    source::I
end

"""
Gives `(i, x)` for each item `x`, counting from 1.

Example:

    [(i, c) for (i, c) in enumerate("ab")]  # => [(1, 'a'), (2, 'b')]
"""
enumerate(itr) = Enumerate(itr)

iterate(e::Enumerate) = numbered(1, iterate(e.source))
iterate(e::Enumerate, state::Tuple) = numbered(state[1], iterate(e.source, state[2]))

numbered(i::Int, next) = next === nothing ? nothing : ((i, next[1]), (i + 1, next[2]))

length(e::Enumerate) = length(e.source)
size(e::Enumerate) = size(e.source)
show(io::IO, e::Enumerate) = print(io, "enumerate(", repr(e.source; context = io), ')')
last(e::Enumerate) = (length(e), last(e.source))
eltype(::Type{Enumerate{I}}) where {I} = Tuple{Int,eltype(I)}
IteratorSize(::Type{Enumerate{I}}) where {I} = IteratorSize(I)
IteratorEltype(::Type{Enumerate{I}}) where {I} = IteratorEltype(I)

struct ProductIterator{Sources<:Tuple}
    sources::Sources
end

"Gives every tuple of one item from each iterator. The first changes fastest."
product(sources...) = ProductIterator(sources)

iterate(p::ProductIterator) = with_items_as_state(start_each(p.sources))
iterate(p::ProductIterator, state::Tuple) = with_items_as_state(next_combination(p.sources, state[1], state[2]))

with_items_as_state(step) = step === nothing ? nothing : (step[1], step)

next_combination(::Tuple{}, ::Tuple{}, ::Tuple{}) = nothing
function next_combination(sources::Tuple, items::Tuple, states::Tuple)
    next = iterate(sources[1], states[1])
    next === nothing || return (next[1], tuple_tail(items)...), (next[2], tuple_tail(states)...)
    others = next_combination(tuple_tail(sources), tuple_tail(items), tuple_tail(states))
    others === nothing && return nothing
    restart = iterate(sources[1])
    return restart === nothing ? nothing : joined_steps(restart, others)
end

size(p::ProductIterator) = stacked_sizes(p.sources)
axes(p::ProductIterator) = axes_of(size(p))
ndims(p::ProductIterator) = length(size(p))
length(p::ProductIterator) = checked_product(size(p))
@primitive last(p::ProductIterator) = map(last, p.sources)

checked_product(::Tuple{}) = 1
checked_product(dims::Tuple) = checked_mul(Int(dims[1]), checked_product(tuple_tail(dims)))

stacked_sizes(::Tuple{}) = ()
stacked_sizes(sources::Tuple) = (known_size(sources[1])..., stacked_sizes(tuple_tail(sources))...)

function known_size(itr)
    haslength(itr) || throw(ArgumentError("Cannot compute size for object of type $(typeof(itr))"))
    return IteratorSize(itr) isa HasShape ? size(itr) : (Int(length(itr)),)
end

eltype(::Type{ProductIterator{Sources}}) where {Sources} = tuple_of_eltypes(Sources)
IteratorEltype(::Type{ProductIterator{Sources}}) where {Sources} = IteratorEltype(Zip{Sources})
IteratorSize(::Type{ProductIterator{Sources}}) where {Sources} = product_size(traits_of(IteratorSize, Sources)...)

product_size() = HasShape{0}()
product_size(trait::IteratorSize, others...) = stacked_trait(trait, product_size(others...))

stacked_trait(::HasShape{M}, ::HasShape{N}) where {M,N} = HasShape{M + N}()
stacked_trait(::HasLength, ::HasShape{N}) where {N} = HasShape{N + 1}()
stacked_trait(a::IteratorSize, b::IteratorSize) = a isa IsInfinite || b isa IsInfinite ? IsInfinite() : SizeUnknown()

# At most the first `count` items.
struct Take{I}
    source::I
    count::Int
end

iterate(t::Take) = t.count > 0 ? counted_down(t.count, iterate(t.source)) : nothing
iterate(t::Take, state::Tuple) = state[1] > 0 ? counted_down(state[1], iterate(t.source, state[2])) : nothing

counted_down(left::Int, next) = next === nothing ? nothing : (next[1], (left - 1, next[2]))

length(t::Take) = IteratorSize(t.source) isa IsInfinite ? t.count : min(t.count, length(t.source))
isdone(t::Take) = (done = isdone(t.source); done isa Bool ? done || t.count == 0 : done)
isdone(t::Take, state::Tuple) = (done = isdone(t.source, state[2]); done isa Bool ? done || state[1] == 0 : done)
eltype(::Type{Take{I}}) where {I} = eltype(I)
IteratorEltype(::Type{Take{I}}) where {I} = IteratorEltype(I)
IteratorSize(::Type{Take{I}}) where {I} = IteratorSize(I) isa SizeUnknown ? SizeUnknown() : HasLength()
