# Tags, and the wrappers that carry them.

export TaggingOverlay, Tagged, tag, untag, istagged, metadata

"An overlay of this type can attach metadata to values, which the program under it doesn't notice."
abstract type TaggingOverlay <: WrappingOverlay end

"A value of type `T` with a tag. In a hook's signature, `Tagged{T}` matches one."
struct Tagged{T,K,M,V} <: Wrapper{T,K}
    # The plain value, or a `Carrier` if its fields have tags too.
    value::V
    metadata::M
end

# An immutable value with tags in its fields. `fields` has the wrapper of each, or `nothing`.
struct Carrier{T,K,F<:Tuple} <: Wrapper{T,K}
    value::T
    fields::F
end

# Hides the type of the wrapper in an abstractly typed field. Otherwise a linked list would have a type for each length.
struct Loose
    wrapper::Any
end

struct Key{O,Id} end

"""
`key(o)` is the type that tells this overlay's wrappers from all others. It depends on the overlay's value, so code is
cached for each value, unless a subtype has a method that doesn't.
"""
key(o::TaggingOverlay) = nfields(o) == 0 && !ismutable(o) ? Key{typeof(o),0} : Key{typeof(o),objectid(o)}

wrapper_type(o::TaggingOverlay) = Wrapper{<:Any,key(o)}

plain(::Type{K}, x::Tagged{T,K}) where {T,K} = plain(K, getfield(x, :value))
plain(::Type{K}, x::Carrier{T,K}) where {T,K} = getfield(x, :value)

# Without its own tag, but with those of its fields.
bare(::Type, x) = x
bare(::Type{K}, x::Tagged{T,K}) where {T,K} = getfield(x, :value)

function tagged(::Type{K}, x, metadata::M) where {K,M}
    value = bare(K, x)
    return new_struct(Tagged{argument_type(plain(K, x)),K,M,argument_type(value)}, value, metadata)
end

# Whether the caller runs under `o`, and so can't see its wrappers. `o` answers by intercepting this and the next two.
@primitive is_under(::TaggingOverlay) = false
@primitive tag_under(x, o::TaggingOverlay, metadata) = x
@primitive ask_under(question, x, o::TaggingOverlay) = x

"`tag(x, o, metadata)` is `x` with a tag of the overlay `o`, in place of any that it had."
tag(x, o::TaggingOverlay, metadata) = is_under(o) ? tag_under(x, o, metadata) : tagged(key(o), x, metadata)

"`untag(x, o)` is the plain value, without the tags of `o` on it or its immutable fields."
untag(x, o::TaggingOverlay) = is_under(o) ? ask_under(untag, x, o) : plain(key(o), x)

"`istagged(x, o)` says whether `x` has a tag of the overlay `o`."
istagged(x, o::TaggingOverlay) = is_under(o) ? ask_under(istagged, x, o) : x isa Tagged{<:Any,key(o)}

"`metadata(x, o)` is what the overlay `o` has tagged `x` with, or `nothing`."
metadata(x, o::TaggingOverlay) = is_under(o) ? ask_under(metadata, x, o) : istagged(x, o) ? getfield(x, :metadata) : nothing

# Under `o`, these act on the tags of `owner`, which is `o` itself or an overlay further out.
answer(o::TaggingOverlay, ::typeof(is_under), owner) = key(untag(owner, o)) === key(o) || is_under(untag(owner, o))

function answer(o::TaggingOverlay, ::typeof(tag_under), x, owner, metadata)
    key(untag(owner, o)) === key(o) && return tagged(key(o), x, untag(metadata, o))
    return rewrapped(key(o), x, tag(untag(x, o), untag(owner, o), untag(metadata, o)))
end

function answer(o::TaggingOverlay, ::typeof(ask_under), question, x, owner)
    key(untag(owner, o)) === key(o) && return question(x, o)
    found = question(untag(x, o), untag(owner, o))
    return question === untag ? rewrapped(key(o), x, found) : found
end

answer(o::TaggingOverlay, ::typeof(is_tracked), items...) = holds_tag(o, items) || is_tracked(plain_items(key(o), items)...)

# `value` in the wrappers that `old` has.
rewrapped(::Type, old, value) = value
rewrapped(::Type{K}, old::Carrier{T,K}, value) where {T,K} = new_struct(typeof(old), value, getfield(old, :fields))
function rewrapped(::Type{K}, old::Tagged{T,K}, value) where {T,K}
    return new_struct(typeof(old), rewrapped(K, getfield(old, :value), value), getfield(old, :metadata))
end

Base.show(io::IO, x::Tagged{T,K}) where {T,K} = print(io, "tagged(", repr(plain(K, x)), ", ", repr(x.metadata), ')')
Base.show(io::IO, x::Carrier) = show(io, x.value)
