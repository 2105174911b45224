# The format of serialized values, which is Fourtrack's own.
#
# Each value in a stream starts with `HEADER`. Each part of it is a tag and then what the tag says.
# Numbers are little-endian. Types, functions and modules are stored by name, so the reader must have defined them.
# Mutable objects are numbered as they begin, and types as they end. One that occurs again is stored as its number.

export serialize, deserialize, AbstractSerializer, Serializer

# The last byte is the version of the format.
const HEADER = (0x46, 0x54, 0x53, 0x01)

"The tag before a value that is stored as its type and its contents. A type's own `serialize` writes it first."
const OBJECT_TAG = 0x01
const REFERENCE_TAG = 0x02
const UNDEFREF_TAG = 0x03
const SYMBOL_TAG = 0x04
const STRING_TAG = 0x05
const MODULE_TAG = 0x06
const TYPE_TAG = 0x07
const UNION_TAG = 0x08
const UNION_ALL_TAG = 0x09
const TYPE_VAR_TAG = 0x0a
const VARARG_TAG = 0x0b
const TUPLE_TAG = 0x0c

"The supertype of what `serialize` and `deserialize` pass to the methods of a type. Its field `io` is the stream."
abstract type AbstractSerializer end

"`Serializer(io)` writes or reads values, and remembers the objects that it has met."
struct Serializer{Stream<:IO} <: AbstractSerializer
    io::Stream
    numbers::IdDict{Any,Int}
    # The mutable objects that writing has begun. One that has no number yet can't be referred to.
    begun::IdSet{Any}
    objects::Vector{Any}
end

Serializer(io::IO) = Serializer(io, IdDict{Any,Int}(), IdSet{Any}(), Any[])

"`writetag(io, tag)` writes the tag that starts a value."
writetag(io::IO, tag::Integer) = write(io, UInt8(tag))

# Their keys may hash differently once they are read, so they are stored as pairs.
const HashTable = Union{Dict,IdDict}

# A mutable object is made before its fields are read, so that they can refer to it.
# Until then they hold a placeholder. A field that can't be assigned, or whose type has none, is stored first.
placeholder(T::Type) = Nothing <: T ? Some(nothing) : Missing <: T ? Some(missing) : T isa DataType ? empty_instance(T) : nothing

empty_instance(::Type) = nothing
empty_instance(::Type{Array{T,N}}) where {T,N} = Some(Array{T,N}(undef, ntuple(_ -> 0, N)))
empty_instance(T::Type{<:Union{HashTable,Set}}) = Some(T())

is_late(T::Type, i::Int) = ismutabletype(T) && !isconst(T, i) && placeholder(fieldtype(T, i)) !== nothing
