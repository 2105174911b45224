# The host's types, and those of their instances that hold a Rust value. `src/host/objects.rs` has the other half.

"The supertype of the host's types whose instances hold a Rust value. The one field of each is a `HostCell`."
abstract type HostObject end

const HostValue = Union{HostObject,HostStruct,HostEnum}

mutable struct HostCell
    handle::Handle
    # The address of a loan, or the id that the host has given.
    const identity::Union{UInt64,Nothing}
    # Where the value was copied from, if it was.
    const place::Union{Place,Nothing}
    # The fields that copies have been made of since they were last assigned.
    copied_fields::Union{Vector{FieldPlace},Nothing}
end

cell_of(x::HostObject) = getfield(x, 1)

# The host adds a method to these for each type, each of its properties, and each property of the type itself.
function host_field_names end
host_field(x::HostObject, ::Val{name}) where {name} = throw(FieldError(typeof(x), name))
has_host_equality(::HostObject) = false
# The name of an enum's variant, and those of its fields.
host_variant(::HostObject) = nothing

function host_member(T::Type, ::Val{name}) where {name}
    try
        return invoke(getproperty, Tuple{Type,Symbol}, T, name)
    catch problem
        problem isa FieldError || rethrow()
    end
    error("the host's type ", T, " has no variant, constant or function `", name, '`')
end

function set_host_field!(x::HostObject, ::Val{name}, value) where {name}
    name in propertynames(x) || throw(FieldError(typeof(x), name))
    error("the field `", name, "` of the host's ", typeof(x), " is read-only")
end

@inline getproperty(T::Type{<:HostValue}, name::Symbol) = host_member(T, Val{name}())
@inline getproperty(x::HostObject, name::Symbol) = read_field(x, Val{name}())

@inline function setproperty!(x::HostObject, name::Symbol, value)
    set_host_field!(x, Val{name}(), value)
    cell_of(x).copied_fields === nothing || note_assignment!(x, Val{name}(), value)
    return value
end

host_property_names(x) = Tuple(map(Symbol, host_field_names(typeof(x))))

function propertynames(x::HostObject)
    variant = host_variant(x)
    return variant === nothing ? host_property_names(x) : Tuple(map(Symbol, variant[2]))
end

function Symbol(x::HostObject)
    variant = host_variant(x)
    return Symbol(variant === nothing ? string(x) : variant[1])
end

function host_text(x::HostObject)
    variant = host_variant(x)
    names = propertynames(x)
    if variant === nothing
        return string(typeof(x), '(', join(("$name = $(repr(getproperty(x, name)))" for name in names), ", "), ')')
    end
    fields = isempty(names) ? "" : string('(', join((repr(getproperty(x, name)) for name in names), ", "), ')')
    return string(typeof(x), '.', variant[1], fields)
end

show(io::IO, x::HostObject) = print(io, host_text(x))
dump_part(io::IO, x::HostObject, depth::Int, indent::String) = show(io, x)

# Two loans of one Rust value are the same object, and so are two copies of one field.
function identity_of(x::HostObject)
    cell = cell_of(x)
    return something(cell.identity, cell.place isa FieldPlace ? cell.place : cell.handle)
end

==(a::T, b::T) where {T<:HostObject} = identity_of(a) === identity_of(b)

# Nothing is known of what the host's own `==` looks at. With the host's `hash`, this method isn't called.
hash(x::HostObject, h::UInt) = hash(has_host_equality(x) ? typeof(x) : objectid(identity_of(x)), h)

copy(x::HostObject) = error("the host's ", typeof(x), " cannot be copied")
deepcopy_internal(x::HostObject, copies::IdDict) = get!(() -> copy(x), copies, x)::typeof(x)

broadcastable(x::HostObject) = applicable(iterate, x) ? collect(x) : Scalar(x)
