# The copies of a host object's arrays, dictionaries and sets, which pass each change on to their place.

"The copy of an array in a field of the host. A change to it changes the field too."
mutable struct FieldArray{T,N} <: AbstractArray{T,N}
    items::Array{T,N}
    const place::Place
    const moves::Moves
end

"The copy of a dictionary in a field of the host. A change to it changes the field too."
mutable struct FieldDict{K,V} <: AbstractDict{K,V}
    items::Dict{K,V}
    const place::Place
end

"The copy of a set in a field of the host. A change to it changes the field too."
mutable struct FieldSet{T} <: AbstractSet{T}
    items::Set{T}
    const place::Place
end

const FieldVector{T} = FieldArray{T,1}
const FieldContainer = Union{FieldArray,FieldDict,FieldSet}

linked(items::Array{T,N}, place::Place) where {T,N} =
    FieldArray{T,N}(items, place, place isa FieldPlace ? place.moves : Moves())
linked(items::Dict{K,V}, place::Place) where {K,V} = FieldDict{K,V}(items, place)
linked(items::Set{T}, place::Place) where {T} = FieldSet{T}(items, place)
unlinked(c::FieldContainer) = copy(c.items)
place_of(c::FieldContainer) = c.place

@inline function linked_item(c::FieldContainer, key, item)
    item isa Copied && !isbits(item) && c.place.depth > 1 || return item
    return linked(item, ItemPlace(c, key, c.place.depth - 1, c isa FieldArray ? c.moves.clock : 0))
end

# What a container keeps of a new item. Where its items are the script's own, that is the item itself.
kept_item(c::FieldContainer, T::Type, x) = convert(T, c.place.depth > 1 ? unlinked(x) : x)

function set_item!(c::FieldContainer, key, item)
    is_attached(c.place) && store_item!(c.place, key, item)
    c.items[key] = item
    return c
end

# Gives `f(items)`, or the container if that is the items. It takes time in proportion to their number.
function change!(f, c::FieldContainer)
    items = is_attached(c.place) ? present(c.place, typeof(c.items)) : c.items
    result = f(items)
    replace_items!(c, items)
    return result === items ? c : result
end

function replace_items!(c::FieldContainer, items)
    is_attached(c.place) && store!(c.place, items)
    c.items = items
    c isa FieldArray && note_move!(c.moves)
    return c
end

# The compiler runs this method for any `f` whose own method wants a `Vector`, a `Dict` or a `Set` in place of a wrapper.
struct AnyCallee end

function (f::AnyCallee)(args...; keywords...)
    given = map(unwrapped_items, args)
    try
        return f(given...; keywords...)
    finally
        foreach(pass_on_changes!, args, given)
    end
end

unwrapped_items(x) = x
unwrapped_items(v::LentVector) = lent_elements(v)
unwrapped_items(a::FieldArray) = copyto!(similar(a.items), a)
unwrapped_items(d::FieldDict) = merge!(empty(d.items), d)
unwrapped_items(s::FieldSet) = copy(s.items)

pass_on_changes!(x, items) = x
pass_on_changes!(c::FieldContainer, items) = isequal(c.items, items) ? c : replace_items!(c, copy(items))

size(a::FieldArray) = size(a.items)
IndexStyle(::Type{<:FieldArray}) = IndexLinear()
@inline getindex(a::FieldArray, i::Int) = linked_item(a, i, a.items[i])

function setindex!(a::FieldArray{T}, x, i::Int) where {T}
    checkbounds(a, i)
    item = kept_item(a, T, x)
    set_item!(a, i, item)
    origin = place_of(x)
    is_put_back = origin isa ItemPlace && origin.container.place === a.place && origin.key == i
    item isa Copied && !is_put_back && note_move!(a.moves, i)
    return a
end

function push!(v::FieldVector{T}, x) where {T}
    item = kept_item(v, T, x)
    is_attached(v.place) && push_item!(v.place, item)
    push!(v.items, item)
    return v
end

kept_items(c::FieldContainer, items) = [kept_item(c, eltype(c), x) for x in items]

append!(v::FieldVector, more) = (kept = kept_items(v, more); change!(items -> append!(items, kept), v))
prepend!(v::FieldVector, more) = (kept = kept_items(v, more); change!(items -> prepend!(items, kept), v))
insert!(v::FieldVector, i::Integer, x) = change!(items -> insert!(items, i, kept_item(v, eltype(v), x)), v)
pushfirst!(v::FieldVector, x) = insert!(v, 1, x)
pop!(v::FieldVector) = change!(pop!, v)
popfirst!(v::FieldVector) = change!(popfirst!, v)
popat!(v::FieldVector, i::Integer, default...) = change!(items -> popat!(items, i, default...), v)
deleteat!(v::FieldVector, picks) = change!(items -> deleteat!(items, picks), v)
keepat!(v::FieldVector, picks) = change!(items -> keepat!(items, picks), v)
splice!(v::FieldVector, picks, more...) = change!(items -> splice!(items, picks, more...), v)
resize!(v::FieldVector, count::Integer) = change!(items -> resize!(items, count), v)
empty!(v::FieldVector) = change!(empty!, v)
filter!(f, v::FieldVector) = change!(items -> filter!(f, items), v)
unique!(v::FieldVector) = change!(unique!, v)
unique!(f, v::FieldVector; keywords...) = change!(items -> unique!(f, items; keywords...), v)
sort!(v::FieldVector; keywords...) = change!(items -> sort!(items; keywords...), v)

length(d::FieldDict) = length(d.items)
haskey(d::FieldDict, key) = haskey(d.items, key)
get(d::FieldDict, key, default) = haskey(d.items, key) ? linked_item(d, key, d.items[key]) : default
getindex(d::FieldDict, key) = linked_item(d, key, d.items[key])
setindex!(d::FieldDict{K,V}, x, key) where {K,V} = set_item!(d, convert(K, key), kept_item(d, V, x))
delete!(d::FieldDict, key) = change!(items -> delete!(items, key), d)
pop!(d::FieldDict) = change!(pop!, d)
empty!(d::FieldDict) = change!(empty!, d)
filter!(f, d::FieldDict) = change!(items -> filter!(f, items), d)
copy(d::FieldDict) = copy(d.items)

# What is stored is a copy, so that is what later changes must go to.
get!(d::FieldDict, key, default) = (haskey(d, key) || (d[key] = default); d[key])
get!(f::Callable, d::FieldDict, key) = (haskey(d, key) || (d[key] = f()); d[key])

# A change may replace the items, so a loop keeps those that it has started with.
iterate(d::FieldDict) = next_entry(d, d.items, iterate(d.items))
iterate(d::FieldDict, (items, state)) = next_entry(d, items, iterate(items, state))
next_entry(d::FieldDict, items::Dict, ::Nothing) = nothing
next_entry(d::FieldDict, items::Dict, ((key, item), state)) = (key => linked_item(d, key, item), (items, state))

length(s::FieldSet) = length(s.items)
in(x, s::FieldSet) = x in s.items
push!(s::FieldSet, x) = change!(items -> push!(items, x), s)
union!(s::FieldSet, more) = change!(items -> union!(items, more), s)
delete!(s::FieldSet, x) = change!(items -> delete!(items, x), s)
pop!(s::FieldSet) = change!(pop!, s)
empty!(s::FieldSet) = change!(empty!, s)
filter!(f, s::FieldSet) = change!(items -> filter!(f, items), s)
copy(s::FieldSet) = copy(s.items)

iterate(s::FieldSet) = next_member(s.items, iterate(s.items))
iterate(s::FieldSet, (items, state)) = next_member(items, iterate(items, state))
next_member(items::Set, next) = next === nothing ? nothing : (next[1], (items, next[2]))

show(io::IO, a::FieldArray) = show(io, a.items)
show(io::IO, d::FieldDict) = show(io, d.items)
show(io::IO, s::FieldSet) = show(io, s.items)
show(io::IO, mime::PlainText, a::FieldArray) = show(io, mime, a.items)
show(io::IO, mime::PlainText, d::FieldDict) = show(io, mime, d.items)
show(io::IO, mime::PlainText, s::FieldSet) = show(io, mime, s.items)
dump_part(io::IO, c::FieldContainer, depth::Int, indent::String) = dump_part(io, c.items, depth, indent)
deepcopy_internal(c::FieldContainer, copies::IdDict) = deepcopy_internal(c.items, copies)
