# Writes values in the format of `format.jl`.

"""
    serialize(io, value)
    serialize(path, value)

Writes a value so that `deserialize` can read it. The format is Fourtrack's own, and Julia can't read it.
Closures, tasks and open files are refused.
"""
function serialize(io::IO, value)
    # A value that is refused half way leaves nothing in the stream.
    buffer = IOBuffer()
    write(buffer, HEADER...)
    serialize(Serializer(buffer), value)
    write(io, take!(buffer))
    return nothing
end

serialize(path::AbstractString, value) = (write(path, sprint(serialize, value)); nothing)

function write_text(s::AbstractSerializer, tag::UInt8, text::String)
    write(s.io, tag, ncodeunits(text), text)
    return nothing
end

function write_items(s::AbstractSerializer, items)
    write(s.io, Int(length(items)))
    for item in items
        serialize(s, item)
    end
end

"`serialize_type(s, T)` writes `OBJECT_TAG` and a type. Reading them calls `deserialize(s, T)`."
serialize_type(s::AbstractSerializer, T::Type, is_shared::Bool = false) = (writetag(s.io, OBJECT_TAG); serialize(s, T))

# Writes the number of an object that has been written before, and says whether it has.
function write_reference(s::AbstractSerializer, x)
    number = get(s.numbers, x, 0)
    number > 0 && write(s.io, REFERENCE_TAG, number)
    return number > 0
end

number!(s::AbstractSerializer, x) = s.numbers[x] = length(s.numbers) + 1

serialize(s::AbstractSerializer, name::Symbol) = write_text(s, SYMBOL_TAG, String(name))
serialize(s::AbstractSerializer, text::String) = write_text(s, STRING_TAG, text)
serialize(s::AbstractSerializer, items::Tuple) = (writetag(s.io, TUPLE_TAG); write_items(s, items))
serialize(s::AbstractSerializer, m::Module) = (writetag(s.io, MODULE_TAG); write_items(s, fullname(m)))
serialize(s::AbstractSerializer, n::BigInt) = (serialize_type(s, BigInt); serialize(s, string(n; base = 16)))

function serialize(s::AbstractSerializer, pattern::Regex)
    serialize_type(s, Regex)
    serialize(s, (pattern.pattern, last(rsplit(repr(pattern), '"'; limit = 2)) |> String))
end

serialize(::AbstractSerializer, x::Union{Task,IOStream,Core.Handle}) = throw(ArgumentError("cannot serialize a $(typeof(x))"))

function serialize(s::AbstractSerializer, T::Type)
    T isa UnionAll && return (writetag(s.io, UNION_ALL_TAG); write_items(s, (T.var, T.body)))
    T isa DataType || return (writetag(s.io, UNION_TAG); write_items(s, T === Union{} ? () : uniontypes(T)))
    write_reference(s, T) && return
    is_named_function = T <: Function && issingletontype(T) && startswith(String(nameof(T)), '#')
    name = is_named_function ? nameof(T.instance) : nameof(T)
    isdefined(parentmodule(T), name) && !startswith(String(name), '#') ||
        throw(ArgumentError("cannot serialize $T, since no global names it"))
    writetag(s.io, TYPE_TAG)
    write_items(s, (parentmodule(T), name, T.parameters...))
    number!(s, T)
end

function serialize(s::AbstractSerializer, variable::TypeVar)
    write_reference(s, variable) && return
    writetag(s.io, TYPE_VAR_TAG)
    write_items(s, (variable.name, variable.lb, variable.ub))
    number!(s, variable)
end

function serialize(s::AbstractSerializer, repeated::Core.TypeofVararg)
    writetag(s.io, VARARG_TAG)
    write_items(s, [getproperty(repeated, part) for part in (:T, :N) if isdefined(repeated, part)])
end

function serialize(s::AbstractSerializer, a::Array{T}) where {T}
    write_reference(s, a) && return
    serialize_type(s, typeof(a))
    number!(s, a)
    write(s.io, ndims(a), size(a)...)
    for i in eachindex(a)
        isprimitivetype(T) ? write_bits(s.io, a[i]) : isassigned(a, i) ? serialize(s, a[i]) : writetag(s.io, UNDEFREF_TAG)
    end
end

function serialize(s::AbstractSerializer, table::HashTable)
    write_reference(s, table) && return
    serialize_type(s, typeof(table))
    number!(s, table)
    write(s.io, length(table))
    for (key, value) in table
        serialize(s, key)
        serialize(s, value)
    end
end

bits_type(T::Type) = (UInt8, UInt16, UInt32, UInt64, UInt128)[trailing_zeros(sizeof(T))+1]
write_bits(io::IO, x) = write(io, reinterpret(bits_type(typeof(x)), x))

function serialize(s::AbstractSerializer, x)
    T = typeof(x)
    ismutable(x) && write_reference(s, x) && return
    serialize_type(s, T)
    isprimitivetype(T) && return write_bits(s.io, x)
    defined = something(findfirst(i -> !isdefined(x, i), 1:fieldcount(T)), fieldcount(T) + 1) - 1
    write(s.io, fieldcount(T), defined)
    ismutable(x) && x in s.begun && throw(ArgumentError("cannot serialize a $T that holds itself in a field of a fixed type"))
    ismutable(x) && push!(s.begun, x)
    for i in 1:defined
        is_late(T, i) || serialize(s, getfield(x, i))
    end
    ismutable(x) || return
    number!(s, x)
    for i in 1:fieldcount(T)
        i > defined || is_late(T, i) || continue
        isdefined(x, i) ? serialize(s, getfield(x, i)) : writetag(s.io, UNDEFREF_TAG)
    end
end
