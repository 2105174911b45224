# Tags in the heap. An array or a mutable struct keeps plain values, and its shadow keeps the wrapper of each.
# A wrapper counts only while its value is still the one in the object, which code outside the overlay may change.

"`heap_key(o)` is what the overlay's shadows are attached under. They end when it is collected."
heap_key(o::TaggingOverlay) = key(o)

"`stored_type(o, T)` is a type that covers every wrapper of a `T`. The narrower it is, the faster compiled code gets."
stored_type(::TaggingOverlay, ::Type) = Any

shadow_type(o::TaggingOverlay, ::Array{T}) where {T} = Vector{Union{Nothing,stored_type(o, T)}}
shadow_type(::TaggingOverlay, object) = Vector{Any}

"`find_shadow(o, object)` is the object's shadow, or `nothing`. An overlay with state can remember the answer."
find_shadow(o::TaggingOverlay, object) = attachment(object, heap_key(o))

function shadow(o::TaggingOverlay, object)
    wrappers = find_shadow(o, object)
    return wrappers === nothing ? nothing : wrappers::shadow_type(o, object)
end

# The shadow, made if need be, with at least `count` places.
function shadow!(o::TaggingOverlay, object, count::Int)
    wrappers = shadow(o, object)
    if wrappers === nothing
        wrappers = array_new(shadow_type(o, object), 0)
        attach!(object, heap_key(o), wrappers)
    end
    while array_length(wrappers) < count
        array_push!(wrappers, nothing)
    end
    return wrappers
end

# What the program gets for the value `x` that it has read at an index of an object.
function loaded(o::TaggingOverlay, object, index::Int, x)
    wrappers = shadow(o, object)
    (wrappers === nothing || index > array_length(wrappers)) && return x
    wrapper = array_get(wrappers, index)
    return wrapper !== nothing && plain(key(o), wrapper) === x ? wrapper : x
end

# Notes that the program has stored `x` at an index of an object.
function stored!(o::TaggingOverlay, object, index::Int, x)
    if x isa Wrapper{<:Any,key(o)}
        array_set!(shadow!(o, object, index), x, index)
    else
        wrappers = shadow(o, object)
        wrappers !== nothing && index <= array_length(wrappers) && array_set!(wrappers, nothing, index)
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
