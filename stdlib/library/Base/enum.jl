# Types with a fixed set of named values.

export Enum, @enum, instances

"The supertype of the types that `@enum` makes. `T` is the type of their numbers."
abstract type Enum{T<:Integer} end

"`instances(E)` is a tuple of all the values of an enum."
function instances end

# The names that go with `instances`. An enum that a package's own macro has made has a `namemap` instead.
instance_names(E::Type{<:Enum}) = map(x -> namemap(E)[enum_number(x)], instances(E))

"`Base.Enums.namemap(E)` is a dictionary from the numbers of an enum to their names."
function namemap end

"`Base.Enums.basetype(E)` is the type of an enum's numbers."
basetype(::Type{<:Enum{T}}) where {T} = T

enum_number(x::Enum{T}) where {T} = nfields(x) == 0 ? bitcast(T, x) : getfield(x, 1)

"""
    @enum Name[::IntegerType] value[ = number]...

Makes a type, and a constant for each of its values. The values may stand in a `begin` block. Numbers count up from 0,
or from the last one given.

Example:

    @enum Colour red green blue
    Int(green)  # => 1
"""
macro enum(header, entries...)
    name, T = isexpr(header, :(::), 2) ? (header.args[1], Core.eval(__module__, header.args[2])) : (header, Int32)
    name isa Symbol || throw(ArgumentError("invalid type expression for enum $header"))
    T isa Type && T <: BitInteger || throw(ArgumentError("the base type of the enum $name must be an integer type"))
    names, numbers = enum_members(__module__, name, T, entries)
    E = esc(name)
    values = [esc(member) for member in names]
    definitions = quote
        struct $E <: Enum{$T}
            value::$T
            $E(number::Integer) = number in $(Tuple(numbers)) ? new(number) : throw(invalid_enum($E, number))
        end
        $([:(const $(values[i]) = $E($(numbers[i]))) for i in eachindex(names)]...)
        Base.instances(::Type{$E}) = ($(values...),)
        Base.instance_names(::Type{$E}) = $(Tuple(names))
        Base.namemap(::Type{$E}) = Dict(zip($(Tuple(numbers)), $(Tuple(names))))
        nothing
    end
    return Expr(:toplevel, definitions.args...)
end

function enum_members(m::Module, name::Symbol, ::Type{T}, entries::Tuple) where {T}
    names, numbers = Symbol[], T[]
    for entry in (length(entries) == 1 && isexpr(entries[1], :block) ? entries[1].args : entries)
        entry isa LineNumberNode && continue
        isexpr(entry, :macrocall) && (entry = entry.args[end])
        if isexpr(entry, (:(=), :kw)) && entry.args[1] isa Symbol
            number = Core.eval(m, entry.args[2])
            number isa Integer || throw(ArgumentError("invalid value for the enum $name: $entry is no integer"))
            push!(names, entry.args[1])
            push!(numbers, number)
        elseif entry isa Symbol
            push!(names, entry)
            is_last = !isempty(numbers) && numbers[end] == typemax(T)
            is_last && throw(ArgumentError("the value $entry of the enum $name does not fit $T"))
            push!(numbers, isempty(numbers) ? zero(T) : numbers[end] + one(T))
        else
            throw(ArgumentError("invalid argument for the enum $name: $entry"))
        end
    end
    isempty(names) && throw(ArgumentError("the enum $name has no values"))
    all(isidentifier, names) || throw(ArgumentError("a value of the enum $name has no valid name"))
    allunique(names) && allunique(numbers) || throw(ArgumentError("the enum $name repeats a name or a value"))
    return names, numbers
end

invalid_enum(E::Type, number::Integer) = ArgumentError("invalid value for Enum $(nameof(E)): $number")

(::Type{T})(x::Enum) where {T<:Integer} = T(enum_number(x))

# Only `reinterpret` makes a value that has no name.
function Symbol(x::E) where {E<:Enum}
    index = findfirst(==(x), instances(E))
    return index === nothing ? Symbol("<invalid #", Integer(x), '>') : instance_names(E)[index]
end

isless(a::E, b::E) where {E<:Enum} = enum_number(a) < enum_number(b)
typemin(::Type{E}) where {E<:Enum} = minimum(instances(E))
typemax(::Type{E}) where {E<:Enum} = maximum(instances(E))
broadcastable(x::Enum) = Ref(x)

write(io::IO, x::Enum) = write(io, enum_number(x))
read(io::IO, ::Type{E}) where {T,E<:Enum{T}} = E(read(io, T))

print(io::IO, x::Enum) = print(io, Symbol(x))
function show(io::IO, x::Enum)
    home, name = parentmodule(typeof(x)), Symbol(x)
    viewer = get(io, :module, Main)
    is_visible = is_compact(io) || viewer isa Module && isdefined(viewer, name) && getglobal(viewer, name) === x
    is_visible ? print(io, name) : print(io, home, '.', name)
end
show(io::IO, ::PlainText, x::Enum) = print(io, x, "::", nameof(typeof(x)), " = ", repr(Integer(x)))
function show(io::IO, ::PlainText, E::Type{<:Enum})
    isconcretetype(E) || return show(io, E)
    print(io, "Enum ", E, ':')
    foreach(x -> print(io, '\n', x, " = ", repr(Integer(x))), instances(E))
end
