# Writing values as JSON.

import Dates, Printf

export json, JSONText

const MOST_DEPTH = 1000

"`JSONText(text)` is written as it is, as a part of other JSON."
struct JSONText
    value::String
end

"""
`JSON.lower(x)` is what is written for a value. Add a method to have a type of your own written as something other
than an object of its fields.
"""
lower(x) = x
lower(::Missing) = nothing
lower(x::Union{Symbol,AbstractChar,Enum,Type,Base.UUID,VersionNumber,Dates.TimeType}) = string(x)
lower(x::AbstractArray{<:Any,0}) = lower(x[])
lower(x::Regex) = x.pattern

function lower(x::Base.HostObject)
    data = Base.plain_data(x)
    return data === x ? throw(cannot_hold(typeof(x))) : lower(data)
end

cannot_hold(T::Type) = ArgumentError("JSON cannot hold a $T; add a method of `JSON.lower` for it")

"Add a method `JSON.omit_null(::Type{T}) = true` to leave out the fields of a `T` that are `nothing` or `missing`."
omit_null(::Type) = false

"`JSON.omit_empty(T)` is like `JSON.omit_null`, for empty collections and strings."
omit_empty(::Type) = false

struct Writer
    io::IOBuffer
    # It is 0 for text on one line.
    indent::Int
    inline_limit::Int
    sort_keys::Union{Bool,Nothing}
    omit_null::Union{Bool,Nothing}
    omit_empty::Union{Bool,Nothing}
    # How `NaN`, `Inf` and `-Inf` are written, if they are allowed.
    spellings::Union{NTuple{3,String},Nothing}
    # A `Printf.Format`, or `nothing` for the shortest text.
    float_format::Any
    # The values that are being written, from the outermost on.
    open::Vector{Any}
end

"""
    JSON.json([io_or_path,] x; pretty = false, allownan = false, jsonlines = false, options...)

The JSON text of a value. With a stream or a path, it writes the text there and gives that back.
Dictionaries, named tuples and structs become objects, and a matrix becomes an array of its columns.
A value that holds itself has `null` in that place.

| keyword | does |
|---|---|
| `pretty` | indents by 2 spaces, or by so many; `JSON.json(x, 4)` does too |
| `inline_limit` | keeps arrays with fewer elements on one line |
| `sort_keys` | sorts the keys of all dictionaries, or of none; by default, those of a `Dict` are sorted |
| `omit_null`, `omit_empty` | leave out the entries of objects that are `nothing` or `missing`, or empty |
| `allownan`, `nan`, `inf`, `ninf` | allow the numbers that JSON lacks, and spell them |
| `float_style`, `float_precision` | write floats as `:fixed` or `:exp`, with so many decimals |
| `jsonlines` | writes each element of a collection on a line of its own |
"""
function json(x; pretty::Integer = false, inline_limit::Integer = 0, jsonlines::Bool = false,
              sort_keys::Union{Bool,Nothing} = nothing, omit_null::Union{Bool,Nothing} = nothing,
              omit_empty::Union{Bool,Nothing} = nothing, allownan::Bool = false, nan::String = "NaN",
              inf::String = "Infinity", ninf::String = "-Infinity", float_style::Symbol = :shortest,
              float_precision::Integer = 1)
    indent = pretty === true ? 2 : Int(pretty)
    indent >= 0 || throw(ArgumentError("`pretty` must not be negative"))
    jsonlines && indent > 0 && throw(ArgumentError("`pretty` and `jsonlines` cannot be combined"))
    writer = Writer(IOBuffer(), indent, inline_limit, sort_keys, omit_null, omit_empty,
                    allownan ? (nan, inf, ninf) : nothing, float_format(float_style, float_precision), Any[])
    jsonlines ? write_lines(writer, lower(x)) : write_value(writer, lower(x))
    return Base.take_string!(writer.io)
end
json(io::IO, x; options...) = (write(io, json(x; options...)); io)
json(path::AbstractString, x; options...) = (write(path, json(x; options...)); path)
json(x, indent::Union{Integer,Nothing}; options...) = json(x; pretty = something(indent, 0), options...)
json(text::AbstractString, indent::Union{Integer,Nothing}; options...) = json(text; options...)
json(io::IO, x::Union{Integer,Nothing}; options...) = (write(io, json(x; options...)); io)

"`JSON.print([io,] x, [indent]; options...)` writes the JSON text of a value."
print(io::IO, x, indent::Union{Integer,Nothing} = nothing; options...) =
    (write(io, json(x, indent; options...)); nothing)
print(x, indent::Union{Integer,Nothing} = nothing; options...) = print(stdout, x, indent; options...)
print(io::IO, x::Union{Integer,Nothing}; options...) = print(io, x, nothing; options...)

function float_format(style::Symbol, precision::Integer)
    style === :shortest && return nothing
    style === :fixed || style === :exp || throw(ArgumentError("`float_style` must be :shortest, :fixed or :exp"))
    precision > 0 || throw(ArgumentError("`float_precision` must be positive"))
    return Printf.Format("%.$precision$(style === :fixed ? 'f' : 'e')")
end

const Sequence = Union{AbstractArray,AbstractSet,Tuple,Base.Generator,Base.ValueIterator}

function write_lines(writer::Writer, items)
    items isa Sequence || throw(ArgumentError("`jsonlines` needs a collection, not a $(typeof(items))"))
    for item in items
        write_value(writer, lower(item))
        write(writer.io, '\n')
    end
end

# The value has been lowered.
write_value(writer::Writer, ::Nothing) = Base.print(writer.io, "null")
write_value(writer::Writer, number::Integer) = Base.print(writer.io, number)
write_value(writer::Writer, number::Real) = write_value(writer, Float64(number))
write_value(writer::Writer, text::JSONText) = Base.print(writer.io, text.value)

function write_value(writer::Writer, number::AbstractFloat)
    isfinite(number) || return write_not_finite(writer, number)
    format = writer.float_format
    return format === nothing ? Base.print(writer.io, number) : Base.print(writer.io, Printf.format(format, number))
end

@noinline function write_not_finite(writer::Writer, number::AbstractFloat)
    spellings = writer.spellings
    spellings === nothing &&
        throw(ArgumentError("$number not allowed to be written in JSON spec; pass `allownan=true` to allow anyway"))
    return Base.print(writer.io, spellings[isnan(number) ? 1 : number > 0 ? 2 : 3])
end

function write_value(writer::Writer, text::AbstractString)
    isvalid(text) || throw(ArgumentError("JSON cannot hold $(repr(first(text, 40))), which is not valid UTF-8"))
    write(writer.io, '"')
    Base.print_backslashed(writer.io, Base.utf8(text))
    return Base.print(writer.io, '"')
end

function write_value(writer::Writer, value)
    open = writer.open
    if ismutable(value) || value isa Object
        for outer in open
            outer === value && return write_value(writer, nothing)
        end
    end
    length(open) < MOST_DEPTH || throw(ArgumentError("the nesting is deeper than JSON's limit of $MOST_DEPTH"))
    push!(open, value)
    write_parts(writer, value)
    pop!(open)
    return nothing
end

write_parts(writer::Writer, items::Sequence) = write_array(writer, items)
write_parts(writer::Writer, array::AbstractArray) = write_array(writer, eachslice(array; dims = ndims(array)))
write_parts(writer::Writer, entry::Pair) = write_object(writer, Pair, (entry,))

function write_parts(writer::Writer, items::AbstractVector)
    holds_pairs = eltype(items) <: Pair && eltype(items) !== Union{}
    return holds_pairs ? write_object(writer, typeof(items), items) : write_array(writer, items)
end

function write_parts(writer::Writer, table::AbstractDict)
    something(writer.sort_keys, table isa Dict) || return write_object(writer, typeof(table), table)
    entries = Pair{String,Any}[key_text(key) => value for (key, value) in table]
    return write_object(writer, typeof(table), sort!(entries; by = first))
end

function write_parts(writer::Writer, value::T) where {T}
    isstructtype(T) && !(value isa Union{Function,Module,IO,Task}) || throw(cannot_hold(T))
    count = 0
    write(writer.io, '{')
    for i in 1:nfields(value)
        count += write_entry(writer, T, count, fieldname(T, i), isdefined(value, i) ? getfield(value, i) : nothing)
    end
    return write_end(writer, count > 0, '}')
end

function write_object(writer::Writer, T::Type, entries)
    count = 0
    write(writer.io, '{')
    for (key, value) in entries
        count += write_entry(writer, T, count, key, value)
    end
    return write_end(writer, count > 0, '}')
end

# Says whether the entry of a `T` was written, after `count` others.
function write_entry(writer::Writer, T::Type, count::Int, key, value)
    lowered = lower(value)
    lowered === nothing && something(writer.omit_null, omit_null(T)) && return false
    something(writer.omit_empty, omit_empty(T)) && is_empty(lowered) && return false
    count > 0 && write(writer.io, ',')
    start_line(writer, length(writer.open))
    write_value(writer, key_text(key))
    write(writer.io, writer.indent > 0 ? ": " : ":")
    write_value(writer, lowered)
    return true
end

is_empty(value) = value === nothing
is_empty(value::Union{Sequence,AbstractDict,NamedTuple,AbstractString}) = isempty(value)

key_text(key::String) = key
key_text(key) = string(key)

function write_array(writer::Writer, items)
    is_inline = writer.inline_limit > 0 && !(items isa Base.Generator) && length(items) < writer.inline_limit
    count = 0
    write(writer.io, '[')
    for item in items
        count > 0 && write(writer.io, ',')
        is_inline || start_line(writer, length(writer.open))
        write_value(writer, lower(item))
        count += 1
    end
    return write_end(writer, count > 0 && !is_inline, ']')
end

function write_end(writer::Writer, is_on_new_line::Bool, bracket::Char)
    is_on_new_line && start_line(writer, length(writer.open) - 1)
    return Base.print(writer.io, bracket)
end

start_line(writer::Writer, depth::Int) =
    writer.indent > 0 ? Base.print(writer.io, '\n', ' '^(writer.indent * depth)) : nothing
