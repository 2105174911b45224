# Making values of a given type, such as structs, from what JSON was parsed into.

import Dates

# A value doesn't fit its type. Each array and object around it adds its step to the path.
struct Mismatch <: Exception
    cause::String
    path::Vector{String}
end

mismatch(cause::String) = throw(Mismatch(cause, String[]))
mismatch(T::Type, value) = mismatch("expected $T, found $(describe(value))")

describe(::AbstractDict) = "an object"
describe(items::AbstractVector) = "an array of length $(length(items))"
describe(text::String) = "the string " * json(first(text, 40))
describe(value) = json(value; allownan = true)

function typed(T::Type, value)
    try
        return lift(T, value)
    catch exception
        exception isa Mismatch || rethrow()
        place = isempty(exception.path) ? "" : " at " * join(exception.path)
        throw(ArgumentError("the JSON doesn't fit $T$place: $(exception.cause)"))
    end
end

# `step` is the key or the index that leads to the value.
function lift_part(T::Type, value, step)
    try
        return lift(T, value)
    catch exception
        exception isa Mismatch && pushfirst!(exception.path, step isa Int ? "[$step]" : ".$step")
        rethrow()
    end
end

"`JSON.lift(T, value)` makes a `T` of a parsed value, for `JSON.parse(source, T)`. Add a method for a type of your own."
function lift(::Type{T}, value) where {T}
    value isa T && return value
    T === JSONText && return JSONText(json(value; allownan = true))
    value === nothing && Missing <: T && return missing
    value === missing && Nothing <: T && return nothing
    return T isa Union ? lift_member(T, value) : build(T, value)
end

function lift_member(T::Union, value)
    members = filter(member -> member !== Nothing && member !== Missing, Base.uniontypes(T))
    length(members) == 1 && return lift(members[1], value)
    for member in members
        try
            return lift(member, value)
        catch exception
            exception isa Mismatch || rethrow()
        end
    end
    return mismatch(T, value)
end

# Gives `make()`, which throws if the value is none that a `T` can have.
function checked(make::Function, T::Type, value)
    try
        return make()
    catch exception
        return exception isa Union{ArgumentError,InexactError} ? mismatch(T, value) : rethrow()
    end
end

const Parsed = Union{Dates.TimeType,Base.UUID,VersionNumber}

build(T::Type, value) = mismatch(T, value)

function build(T::Type, number::Real)
    T <: Union{Number,Enum} && !(number isa Bool) && T !== Bool || mismatch(T, number)
    return checked(() -> T(number), T, number)
end

function build(T::Type, text::String)
    T <: Union{Symbol,AbstractString,Regex} && return T(text)
    T <: Parsed && return checked(() -> Base.parse(T, text), T, text)
    T === Char && length(text) == 1 && return text[1]
    at = T <: Enum ? findfirst(item -> string(item) == text, instances(T)) : nothing
    return at === nothing ? mismatch(T, text) : instances(T)[at]
end

function build(T::Type, items::Vector{Any})
    T <: Tuple && return build_tuple(T, items)
    T <: Union{AbstractArray,AbstractSet} || mismatch(T, items)
    T <: AbstractArray && !(T <: AbstractVector) && return build_array(T, items)
    E = eltype(T)
    elements = E[lift_part(E, item, i) for (i, item) in enumerate(items)]
    return elements isa T ? elements : T(elements)
end

function build_tuple(T::Type, items::Vector{Any})
    isconcretetype(T) || return Tuple(build(Vector{eltype(T)}, items))
    length(items) == fieldcount(T) || mismatch(T, items)
    return ntuple(i -> lift_part(fieldtype(T, i), items[i], i), length(items))
end

# The innermost arrays are the columns.
function build_array(T::Type, items::Vector{Any})
    E, N = eltype(T), ndims(T)
    slices = build(Vector{Array{E,N - 1}}, items)
    allequal(size, slices) || mismatch("the arrays of a $T must have one length")
    return isempty(slices) ? Array{E,N}(undef, ntuple(_ -> 0, N)) : stack(slices)
end

function build(T::Type, object::AbstractDict)
    T <: AbstractDict && return build_dictionary(T isa UnionAll ? T{String,Any} : T, object)
    T === NamedTuple && return (; (Symbol(key) => value for (key, value) in object)...)
    isstructtype(Base.unwrap_unionall(T)) && !(T <: Union{Parsed,Sequence,Symbol,AbstractString}) || mismatch(T, object)
    fields = Dict{Symbol,Any}()
    for name in fieldnames(T)
        key = key_of(keytype(object), String(name))
        haskey(object, key) && (fields[name] = lift_part(fieldtype(T, name), object[key], name))
    end
    return build_struct(T, fields)
end

function build_dictionary(T::Type, object::AbstractDict)
    K, V = keytype(T), valtype(T)
    table = isabstracttype(T) ? Dict{K,V}() : T()
    for (key, value) in object
        name = String(key)
        lifted = K <: Number ? checked(() -> Base.parse(K, name), K, name) : lift(K, name)
        table[lifted] = lift_part(V, value, name)
    end
    return table
end

function build_struct(T::Type, fields::Dict{Symbol,Any})
    names = fieldnames(T)
    # A constructor with keywords, such as that of `@kwdef`, may have defaults for what is absent.
    while length(fields) < length(names) && !(T <: NamedTuple) && hasmethod(T, Tuple{}, names)
        try
            return T(; fields...)
        catch exception
            exception isa UndefKeywordError && exception.var in names && !haskey(fields, exception.var) || rethrow()
            fields[exception.var] = absent_field(T, exception.var)
        end
    end
    values = map(name -> get(() -> absent_field(T, name), fields, name), names)
    return T <: NamedTuple ? T(values) : T(values...)
end

function absent_field(T::Type, name::Symbol)
    F = fieldtype(T, name)
    return Nothing <: F ? nothing : Missing <: F ? missing : mismatch("the key \"$name\" is missing")
end
