# Showing every part of a value.

export dump

"`dump([io,] x; maxdepth = 8)` writes the type and the parts of a value, with a line for each."
dump(x; maxdepth::Int = 8) = dump(stdout, x; maxdepth)
dump(io::IO, x; maxdepth::Int = 8) = (dump_part(io, x, maxdepth, ""); println(io))

# A longer array shows only its two ends.
const MOST_DUMPED_ELEMENTS = 10

dump_part(io::IO, x::Union{Symbol,Module}, depth::Int, indent::String) = print(io, typeof(x), ' ', x)
dump_part(io::IO, x::Union{Union,Core.TypeofBottom}, depth::Int, indent::String) = print(io, x)

function dump_part(io::IO, x, depth::Int, indent::String)
    x isa Function && nfields(x) == 0 && return print(io, x, " (function of type ", typeof(x), ')')
    print(io, typeof(x))
    names = x isa UnionAll ? (:var, :body) : x isa TypeVar ? (:name, :lb, :ub) : fieldnames(typeof(x))
    isempty(names) && return print(io, ' ', repr(x))
    (depth == 0 || dumped_as_circular(io, x)) && return
    for name in names
        print(io, '\n', indent, "  ", name, ": ")
        if x isa Union{UnionAll,TypeVar}
            dump_part(io, getproperty(x, name), depth - 1, indent * "  ")
        elseif isdefined(x, name)
            dump_part(showing(io, x), getfield(x, name), depth - 1, indent * "  ")
        else
            print(io, "#undef")
        end
    end
end

function dumped_as_circular(io::IO, x)
    levels = enclosing_depth(io, x)
    levels > 0 && print(io, "#= circular reference @-", levels, " =#")
    return levels > 0
end

function dump_part(io::IO, T::DataType, depth::Int, indent::String)
    T <: Tuple && return print(io, T, " <: Any")
    print(io, isabstracttype(T) ? "abstract type " : isprimitivetype(T) ? "primitive type " : "")
    print(io, isstructtype(T) ? (ismutabletype(T) ? "mutable struct " : "struct ") : "", T)
    T === Any || print(io, " <: ", supertype(T))
    depth > 0 && has_field_names(T) || return
    for (name, field) in zip(fieldnames(T), T.types)
        print(io, '\n', indent, "  ", name, "::", field isa TypeVar ? field.name : field)
    end
end

function dump_part(io::IO, list::SimpleVector, depth::Int, indent::String)
    print(io, isempty(list) ? "empty SimpleVector" : "SimpleVector")
    depth > 0 && dump_elements(io, collect(Any, list), depth, indent)
end

function dump_part(io::IO, items::Array, depth::Int, indent::String)
    print(io, "Array{", eltype(items), "}(", size(items), ')')
    eltype(items) <: Number && return print(io, ' ', repr(items))
    depth > 0 && !dumped_as_circular(io, items) && dump_elements(showing(io, items), items, depth, indent)
end

function dump_elements(io::IO, items::Array, depth::Int, indent::String)
    count, half = length(items), MOST_DUMPED_ELEMENTS ÷ 2
    for i in 1:count
        if half < i <= count - half
            i == half + 1 && print(io, '\n', indent, "  ...")
            continue
        end
        print(io, '\n', indent, "  ", i, ": ")
        isassigned(items, i) ? dump_part(io, items[i], depth - 1, indent * "  ") : print(io, "#undef")
    end
end
