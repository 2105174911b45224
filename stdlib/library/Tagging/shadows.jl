# Tags in the heap. An array or a mutable struct keeps plain values, and its shadow keeps the wrapper of each.
# A wrapper counts only while its value is still the one in the object, which code outside the overlay may change.

"`heap_key(o)` is what the overlay's shadows are attached under. They end when it is collected."
heap_key(o::TaggingOverlay) = key(o)

"""
`stored_type(o, T)` is a type that covers every wrapper of a `T`. If that is plain data, the tags of an `Array{T}` lie
side by side, and compiled code moves them without allocating.
"""
stored_type(::TaggingOverlay, ::Type) = Any

# A place for a wrapper that is plain data. Its zero bytes make it vacant.
struct Slot{W}
    wrapper::W
    is_taken::Bool
end

function shadow_type(o::TaggingOverlay, ::Array{T}) where {T}
    W = stored_type(o, T)
    return isbitstype(W) ? Vector{Slot{W}} : Vector{Union{Nothing,W}}
end
shadow_type(::TaggingOverlay, object) = Vector{Any}

wrapper_at(wrappers::Vector, index::Int) = array_get(wrappers, index)
function wrapper_at(slots::Vector{<:Slot}, index::Int)
    slot = array_get(slots, index)
    return slot.is_taken ? slot.wrapper : nothing
end

occupy!(wrappers::Vector, index::Int, x) = array_set!(wrappers, x, index)
occupy!(slots::Vector{Slot{W}}, index::Int, x) where {W} = array_set!(slots, Slot{W}(x, true), index)

vacate!(wrappers::Vector, index::Int) = array_set!(wrappers, nothing, index)
vacate!(slots::Vector{Slot{W}}, index::Int) where {W} = array_set!(slots, Slot{W}(array_get(slots, index).wrapper, false), index)

open_places!(slots::Vector{<:Slot}, at::Int, count::Int) = array_grow!(slots, at, count)
function open_places!(wrappers::Vector, at::Int, count::Int)
    array_grow!(wrappers, at, count)
    for index in at:at+count-1
        vacate!(wrappers, index)
    end
    return wrappers
end

function shadow(o::TaggingOverlay, object)
    wrappers = attachment(object, heap_key(o))
    wrappers isa shadow_type(o, object) && return wrappers
    object isa Array && attachment(sharing_arrays, heap_key(o)) !== nothing || return nothing
    wrappers = shadow_of_alias(o, object)
    return wrappers isa shadow_type(o, object) ? wrappers : nothing
end

# Arrays that were reshaped outside the overlay share their elements too. They find each other by the address of those.
function sharing_arrays(o::TaggingOverlay)
    found = attachment(sharing_arrays, heap_key(o))
    found isa Dict{Int,WeakRef} && return found
    made = Dict{Int,WeakRef}()
    attach!(sharing_arrays, heap_key(o), made)
    return made
end

@noinline function shadow_of_alias(o::TaggingOverlay, a::Array)
    array_sharing(a) == 0 && return nothing
    known = get(sharing_arrays(o), array_sharing(a), nothing)
    alias = known === nothing ? nothing : known.value
    alias isa Array && array_sharing(alias) == array_sharing(a) || return nothing
    wrappers = attachment(alias, heap_key(o))
    attach!(a, heap_key(o), wrappers)
    return wrappers
end

# The shadow, made if need be, with at least `count` places.
function shadow!(o::TaggingOverlay, object, count::Int)
    wrappers = shadow(o, object)
    return wrappers !== nothing && count <= array_length(wrappers) ? wrappers : longer_shadow!(o, object, count)
end

@noinline function longer_shadow!(o::TaggingOverlay, object, count::Int)
    wrappers, places = shadow(o, object), object isa Array ? array_length(object) : nfields(object)
    if wrappers === nothing
        wrappers = array_new(shadow_type(o, object), 0)
        attach!(object, heap_key(o), wrappers)
        object isa Array && array_sharing(object) != 0 && (sharing_arrays(o)[array_sharing(object)] = WeakRef(object))
    end
    known = array_length(wrappers)
    return open_places!(wrappers, known + 1, max(count, places, known) - known)
end

# What the program gets for the value `x` that it has read at an index of an object.
function loaded(o::TaggingOverlay, object, index::Int, x)
    wrappers = shadow(o, object)
    (wrappers === nothing || index > array_length(wrappers)) && return x
    wrapper = wrapper_at(wrappers, index)
    return wrapper !== nothing && plain(key(o), wrapper) === x ? wrapper : x
end

# Notes that the program has stored `x` at an index of an object.
function stored!(o::TaggingOverlay, object, index::Int, x)
    if x isa Wrapper{<:Any,key(o)}
        occupy!(shadow!(o, object, index), index, x)
    else
        wrappers = shadow(o, object)
        wrappers !== nothing && index <= array_length(wrappers) && vacate!(wrappers, index)
    end
    return nothing
end

# A global's wrapper is attached to its name, and that of an exception in flight to the function that throws it.
function noted!(o::TaggingOverlay, place, x)
    x isa Wrapper{<:Any,key(o)} || attachment(place, heap_key(o)) !== nothing || return nothing
    return attach!(place, heap_key(o), x isa Wrapper{<:Any,key(o)} ? Ref{Any}(x) : nothing)
end

function recalled(o::TaggingOverlay, place, x)
    cell = attachment(place, heap_key(o))
    return cell !== nothing && plain(key(o), cell[]) === x ? cell[] : x
end

global_place(m::Module, name::Symbol) = Val{(m, name)}

read_global(o::TaggingOverlay, m::Module, name::Symbol, x) = recalled(o, global_place(m, name), x)
wrote_global(o::TaggingOverlay, m::Module, name::Symbol, x) = noted!(o, global_place(m, name), x)
caught(o::TaggingOverlay, exception) = recalled(o, throw, exception)

# Whether a tag can be reached from `x`.
function holds_tag(o::TaggingOverlay, x)
    x isa Wrapper{<:Any,key(o)} && return true
    isbits(x) && nfields(x) == 0 && return false
    x isa Tuple && return any(item -> holds_tag(o, item), x)
    x isa Array && isbitstype(eltype(x)) && return has_tagged_element(o, x)
    waiting, seen = Any[x], IdDict{Any,Nothing}()
    while !isempty(waiting)
        object = pop!(waiting)
        object isa Wrapper{<:Any,key(o)} && return true
        object isa Union{Type,String,Symbol,Module} && continue
        if ismutable(object)
            haskey(seen, object) && continue
            seen[object] = nothing
        end
        if object isa Array && isbitstype(eltype(object))
            has_tagged_element(o, object) && return true
            continue
        end
        for i in 1:(object isa Array ? length(object) : nfields(object))
            (object isa Array ? isassigned(object, i) : isdefined(object, i)) || continue
            item = object isa Array ? object[i] : getfield(object, i)
            push!(waiting, ismutable(object) ? loaded(o, object, i, item) : item)
        end
    end
    return false
end

function has_tagged_element(o::TaggingOverlay, a::Array)
    return shadow(o, a) !== nothing && any(i -> loaded(o, a, i, a[i]) isa Wrapper{<:Any,key(o)}, eachindex(a))
end
