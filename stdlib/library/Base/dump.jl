# Showing every part of a value.

export dump

"`dump([io,] x; maxdepth = 8)` writes the type and the parts of a value, with a line for each."
dump(x; maxdepth::Int = 8) = dump(stdout, x; maxdepth)
dump(io::IO, x; maxdepth::Int = 8) = (dump_part(io, x, maxdepth, ""); println(io))

# A longer array shows only its two ends.
const MOST_DUMPED_ELEMENTS = 10

dump_part(io::IO, x::Symbol, depth::Int, indent::String) = print(io, "Symbol ", x)
dump_part(io::IO, x::Union{Union,Core.TypeofBottom}, depth::Int, indent::String) = print(io, x)

function dump_part(io::IO, x, depth::Int, indent::String)
    x isa Function && nfields(x) == 0 && return print(io, x, " (function of type ", typeof(x), ')')
    print(io, typeof(x))
    names = x isa UnionAll ? (:var, :body) : x isa TypeVar ? (:name, :lb, :ub) : fieldnames(typeof(x))
    isempty(names) && return x isa Tuple || print(io, ' ', repr(x))
    ismutable(x) && enclosing_depth(io, x) > 0 && return print(io, "#= circular reference @-", enclosing_depth(io, x), " =#")
    for name in (depth > 0 ? names : ())
        print(io, '\n', indent, "  ", name, ": ")
        if x isa Union{UnionAll,TypeVar}
            dump_part(io, getproperty(x, name), depth - 1, indent * "  ")
        else
            isdefined(x, name) ? dump_part(showing(io, x), getfield(x, name), depth - 1, indent * "  ") : print(io, "#undef")
        end
    end
end

function dump_part(io::IO, T::DataType, depth::Int, indent::String)
    kind = isabstracttype(T) ? "abstract type" : isprimitivetype(T) ? "primitive type" : ismutabletype(T) ? "mutable struct" : "struct"
    print(io, kind, ' ', T, " <: ", supertype(T))
    for i in 1:(isabstracttype(T) || depth == 0 ? 0 : fieldcount(T))
        print(io, '\n', indent, "  ", fieldname(T, i), "::", fieldtype(T, i))
    end
end

function dump_part(io::IO, items::Array, depth::Int, indent::String)
    print(io, "Array{", eltype(items), "}(", size(items), ')')
    eltype(items) <: Number && return print(io, ' ', repr(items))
    count, half = length(items), MOST_DUMPED_ELEMENTS ÷ 2
    for i in 1:(depth > 0 ? count : 0)
        if half < i <= count - half
            i == half + 1 && print(io, '\n', indent, "  ...")
            continue
        end
        print(io, '\n', indent, "  ", i, ": ")
        isassigned(items, i) ? dump_part(showing(io, items), items[i], depth - 1, indent * "  ") : print(io, "#undef")
    end
end
