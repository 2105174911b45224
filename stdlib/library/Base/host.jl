# What a Rust program that embeds the engine hands to scripts: its objects, its memory and its errors.

export HostError, ConversionError

"A function of the host failed. The host gets its own error back if nothing catches this."
struct HostError <: Exception
    msg::String
    error::Handle
end

"A value doesn't fit the Rust type that the host asked for."
struct ConversionError <: Exception
    msg::String
end

showerror(io::IO, e::Union{HostError,ConversionError}) = print(io, nameof(typeof(e)), ": ", e.msg)

"The supertype of the host's types. The host adds a method to `host_field` and `set_host_field!` for each field."
abstract type HostObject end

function host_field_names end

@inline getproperty(x::HostObject, name::Symbol) = host_field(x, Val{name}())
@inline setproperty!(x::HostObject, name::Symbol, value) = (set_host_field!(x, Val{name}(), value); value)
propertynames(x::HostObject) = Tuple(map(Symbol, host_field_names(typeof(x))))

host_field(x::HostObject, ::Val{name}) where {name} = throw(FieldError(typeof(x), name))

function set_host_field!(x::HostObject, field::Val{name}, value) where {name}
    name in propertynames(x) || throw(FieldError(typeof(x), name))
    error("the field `", name, "` of the host's ", typeof(x), " is read-only")
end

host_text(x::HostObject) = string(typeof(x), '(', join(("$name = $(repr(getproperty(x, name)))" for name in propertynames(x)), ", "), ')')
show(io::IO, x::HostObject) = print(io, host_text(x))

"A slice that the host has lent to one call. It has a fixed length, and throws once that call has returned."
mutable struct LentVector{T} <: AbstractVector{T}
    const elements::Vector{T}
    is_lent::Bool
end

@inline lent_elements(v::LentVector) = v.is_lent ? v.elements : error("the host lent this vector to a call that has returned")

size(v::LentVector) = (length(lent_elements(v)),)
@inline getindex(v::LentVector, i::Int) = lent_elements(v)[i]
@inline setindex!(v::LentVector, value, i::Int) = (lent_elements(v)[i] = value; v)
