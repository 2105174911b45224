# Reads values in the format of `format.jl`.

"""
    deserialize(io)
    deserialize(path)

Reads a value that `serialize` has written. Its types must be defined as they were then.
It makes objects without their constructors, so read only what you trust.
"""
function deserialize(io::IO)
    eof(io) && throw(EOFError())
    header = Tuple(read(io, length(HEADER)))
    header == HEADER || throw(damaged("it was not written by Fourtrack's `serialize`, or by a later version of it"))
    return deserialize(Serializer(io))
end

deserialize(path::AbstractString) = open(deserialize, path)

damaged(cause::String) = ArgumentError("cannot deserialize this data: $cause")

# What stands for a field or an element that has no value.
struct Undefined end

function read_count(s::AbstractSerializer)
    count = read(s.io, Int)
    return count >= 0 ? count : throw(damaged("it has a negative length"))
end

function read_text(s::AbstractSerializer)
    count = read_count(s)
    bytes = read(s.io, count)
    return length(bytes) == count ? String(bytes) : throw(EOFError())
end

function read_items(s::AbstractSerializer)
    items = Any[]
    for _ in 1:read_count(s)
        push!(items, deserialize(s))
    end
    return items
end

remember!(s::AbstractSerializer, x) = (push!(s.objects, x); x)

deserialize(s::AbstractSerializer) = handle_deserialize(s, read(s.io, UInt8))

"`handle_deserialize(s, tag)` reads the rest of a value whose tag has been read."
function handle_deserialize(s::AbstractSerializer, tag::Integer)
    tag == OBJECT_TAG && return deserialize(s, deserialize(s)::DataType)
    tag == REFERENCE_TAG && return get(() -> throw(damaged("it refers to no object")), s.objects, read_count(s))
    tag == UNDEFREF_TAG && return Undefined()
    tag == SYMBOL_TAG && return Symbol(read_text(s))
    tag == STRING_TAG && return read_text(s)
    tag == TUPLE_TAG && return Tuple(read_items(s))
    tag == MODULE_TAG && return named_module(read_items(s)...)
    tag == TYPE_TAG && return remember!(s, named_type(read_items(s)...))
    tag == UNION_TAG && return Union{read_items(s)...}
    tag == UNION_ALL_TAG && return UnionAll(read_items(s)...)
    tag == TYPE_VAR_TAG && return remember!(s, TypeVar(read_items(s)...))
    tag == VARARG_TAG && return Vararg{read_items(s)...}
    throw(damaged("it has the unknown tag $(repr(tag))"))
end

function named_module(root::Symbol, inner::Symbol...)
    loaded = package_where(package -> package.is_complete && package.source.id.name == String(root))
    top = loaded === nothing ? eval(Module(), :(import $root as top; top)) : module_of(loaded)
    return foldl(getglobal, inner; init = top)
end

function named_type(m::Module, name::Symbol, parameters...)
    named = getglobal(m, name)
    named isa Type || return typeof(named)
    return isempty(parameters) && named !== Tuple ? named : named{parameters...}
end

deserialize(s::AbstractSerializer, ::Type{BigInt}) = parse(BigInt, deserialize(s); base = 16)
deserialize(s::AbstractSerializer, ::Type{Regex}) = Regex(deserialize(s)...)

function deserialize(s::AbstractSerializer, ::Type{Array{T,N}}) where {T,N}
    read_count(s) == N || throw(damaged("an array has the wrong number of dimensions"))
    a = remember!(s, Array{T,N}(undef, ntuple(_ -> read_count(s), N)))
    for i in eachindex(a)
        item = isprimitivetype(T) ? read_bits(s.io, T) : deserialize(s)
        item isa Undefined || (a[i] = item)
    end
    return a
end

function deserialize(s::AbstractSerializer, T::Type{<:HashTable})
    table = remember!(s, T())
    for _ in 1:read_count(s)
        key = deserialize(s)
        table[key] = deserialize(s)
    end
    return table
end

read_bits(io::IO, T::Type) = T === Bool ? read(io, UInt8) != 0 : reinterpret(T, read(io, bits_type(T)))

function deserialize(s::AbstractSerializer, T::DataType)
    isprimitivetype(T) && return read_bits(s.io, T)
    read_count(s) == fieldcount(T) || throw(damaged("$T had other fields when it was written"))
    defined = read_count(s)
    defined <= fieldcount(T) || throw(damaged("a $T has too many fields"))
    x = new_struct(T, Any[is_late(T, i) ? something(placeholder(fieldtype(T, i))) : deserialize(s) for i in 1:defined]...)
    ismutable(x) || return rehashed!(x)
    remember!(s, x)
    for i in 1:fieldcount(T)
        i > defined || is_late(T, i) || continue
        field = deserialize(s)
        field isa Undefined || setfield!(x, i, field)
    end
    return rehashed!(x)
end

# The hash of a symbol or a mutable object differs between runs, so a package's table may have its keys in the wrong slots.
rehashed!(x) = x
rehashed!(table::AbstractDict) = all(key -> haskey(table, key), keys(table)) ? table : refilled!(table)
rehashed!(set::AbstractSet) = all(in(set), set) ? set : refilled!(set)

function refilled!(table)
    items = collect(table)
    empty!(table)
    foreach(item -> push!(table, item), items)
    return table
end
