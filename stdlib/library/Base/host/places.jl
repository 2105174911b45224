# Takes a write to the copy of a host object's field back to that field.
#
# Reading a field gives a copy, which stays readable whatever becomes of the object. A copy that can be changed knows its
# place. A change is made to what the place holds now, and then stored there, so one copy never undoes another's.
# Once the field is assigned, its earlier copies are on their own, as the old value of a struct's field is.

abstract type Place end

# When the items of a vector last changed their indices: all of them, or the one at an index.
mutable struct Moves
    clock::Int
    of_all::Int
    at::Union{Dict{Int,Int},Nothing}
end

Moves() = Moves(0, 0, nothing)

# In each place, `depth` is the number of levels of containers that are copies. What lies deeper is the script's own.
mutable struct FieldPlace <: Place
    const owner::Any
    const field::Val
    const depth::Int
    const moves::Moves
    is_attached::Bool
end

struct ItemPlace <: Place
    container::Any
    key::Any
    depth::Int
    read_at::Int
end

# A part of a tuple or of a plain value, which nothing could be stored in.
struct FixedPlace <: Place
    depth::Int
end

const Copied = Union{HostObject,Array,Dict,Set,Tuple,NamedTuple}

# The host adds a method for each field that holds script values.
copied_depth(owner, field::Val) = typemax(Int)

@inline function read_field(owner, field::Val)
    value = host_field(owner, field)
    return value isa Copied && !isbits(value) ? link_field(owner, field, value) : value
end

@inline function link_field(owner, field::Val, value)
    depth = copied_depth(owner, field)
    return depth == 0 ? value : linked(value, field_place(owner, field, depth))
end

field_place(owner, field::Val, depth::Int) = FixedPlace(depth)

function field_place(owner::HostObject, field::Val, depth::Int)
    cell = cell_of(owner)
    places = cell.copied_fields
    if places === nothing
        places = cell.copied_fields = FieldPlace[]
    end
    for place in places
        place.field === field && return place
    end
    return last(push!(places, FieldPlace(owner, field, depth, Moves(), true)))
end

function note_assignment!(owner::HostObject, field::Val, value)
    places = cell_of(owner).copied_fields
    index = findfirst(place -> place.field === field && place !== place_of(value), places)
    index === nothing || (popat!(places, index).is_attached = false)
    return nothing
end

# A copy as scripts get it. `host/containers.jl` has more methods.
linked(x, place::Place) = x
linked(x::HostObject, place::Place) = with_place(x, place)
linked(parts::Union{Tuple,NamedTuple}, place::Place) =
    place.depth == 1 ? parts : map(part -> linked(part, FixedPlace(place.depth - 1)), parts)

# The reverse, for storing it in another copy.
unlinked(x) = x
unlinked(x::HostObject) = with_place(x, nothing)
unlinked(parts::Union{Tuple,NamedTuple}) = map(unlinked, parts)

function with_place(x::HostObject, place)
    cell = cell_of(x)
    return new_struct(typeof(x), HostCell(cell.handle, cell.identity, place, nothing))
end

place_of(x) = nothing
place_of(x::HostObject) = cell_of(x).place

is_attached(::Nothing) = false
is_attached(place::FieldPlace) = place.is_attached
is_attached(place::ItemPlace) = is_attached(place.container.place)
is_attached(::FixedPlace) =
    error("this is a copy of a part of a host's value, so a change would be lost; assign the whole field")

# The host calls these two around a function that may change a copy.
function refresh!(x::HostObject)
    cell = cell_of(x)
    is_attached(cell.place) && (cell.handle = cell_of(present(cell.place, typeof(x))).handle)
    return x
end

write_back!(x::HostObject) = is_attached(place_of(x)) && store!(place_of(x), x)

function present(place::Place, ::Type{T}) where {T}
    value = load(place)
    return value isa T ? value : error("the host's field no longer holds the ", T, " that this is a copy of")
end

load(place::FieldPlace) = host_field(refresh!(place.owner), place.field)
load(place::ItemPlace) = load_item(place.container.place, checked_key(place))

store!(place::FieldPlace, value) = set_host_field!(place.owner, place.field, value)

function store!(place::ItemPlace, value)
    store_item!(place.container.place, checked_key(place), value)
    place.container.items[place.key] = unlinked(value)
    return nothing
end

function checked_key(place::ItemPlace)
    place.container isa AbstractDict && return place.key
    moves = place.container.moves
    moved_at = moves.at === nothing ? moves.of_all : max(moves.of_all, get(moves.at, place.key, 0))
    moved_at > place.read_at && error("this is a copy of an item that has since been moved or replaced; read it again")
    return place.key
end

function note_move!(moves::Moves)
    moves.of_all = moves.clock += 1
    moves.at = nothing
    return nothing
end

function note_move!(moves::Moves, index::Int)
    moves.at === nothing && (moves.at = Dict{Int,Int}())
    moves.at[index] = moves.clock += 1
    return nothing
end

# Applies `change!` to the container in a place.
function update!(change!, place::Place)
    items = load(place)
    change!(items)
    store!(place, items)
    return nothing
end

load_item(place::Place, key) = load(place)[key]
load_item(place::FieldPlace, key) = host_item(refresh!(place.owner), place.field, key)
store_item!(place::Place, key, item) = update!(items -> items[key] = unlinked(item), place)
store_item!(place::FieldPlace, key, item) = set_host_item!(place.owner, place.field, key, item)
push_item!(place::Place, item) = update!(items -> push!(items, item), place)
push_item!(place::FieldPlace, item) = push_host_item!(place.owner, place.field, item)

# For its vectors and maps, the host adds methods that take constant time.
host_item(owner::HostObject, field::Val, key) = host_field(owner, field)[key]
set_host_item!(owner::HostObject, field::Val, key, item) =
    set_host_field!(owner, field, setindex!(host_field(refresh!(owner), field), unlinked(item), key))
push_host_item!(owner::HostObject, field::Val, item) =
    set_host_field!(owner, field, push!(host_field(refresh!(owner), field), item))
