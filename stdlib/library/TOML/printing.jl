# Writing dictionaries as TOML.

const Scalar = Union{AbstractString,Integer,AbstractFloat,Dates.Date,Dates.Time,Dates.DateTime}
const Printable = Union{Scalar,AbstractDict,AbstractVector}

# No deeper table could be read again.
const MOST_DEPTH = 80

struct Printer
    io::IO
    to_toml::Union{Function,Nothing}
    sorted::Bool
    by::Any
    inline_tables::Any
end

"""
`TOML.print([to_toml,] [io,] table; sorted = false, by = identity, inline_tables = ())` writes a dictionary as TOML.
`to_toml` gives what to write for a value that TOML has no type for. With `sorted`, the keys are in the order of `by`.
The dictionaries in `inline_tables`, an `IdSet`, are written on one line.
"""
function print(to_toml::Union{Function,Nothing}, io::IO, table::AbstractDict;
               sorted::Bool = false, by = identity, inline_tables = ())
    print_table(Printer(io, to_toml, sorted, by, inline_tables), table, String[], 0)
    return nothing
end
print(to_toml::Union{Function,Nothing}, table::AbstractDict; options...) = print(to_toml, stdout, table; options...)
print(io::IO, table::AbstractDict; options...) = print(nothing, io, table; options...)
print(table::AbstractDict; options...) = print(nothing, stdout, table; options...)

function printable(printer::Printer, value)
    value isa Printable && return value
    T = typeof(value)
    printer.to_toml === nothing &&
        error("type `$T` is not a valid TOML type, pass a conversion function to `TOML.print`")
    converted = printer.to_toml(value)
    converted isa Printable && return converted
    return error("TOML syntax function for type `$T` did not return a valid TOML type but a `$(typeof(converted))`")
end

function entries_of(printer::Printer, table::AbstractDict)
    names = printer.sorted ? sort!(collect(keys(table)); by = printer.by) : keys(table)
    return Pair{String,Any}[String(name) => printable(printer, table[name]) for name in names]
end

is_section(printer::Printer, value) = value isa AbstractDict && !(value in printer.inline_tables)
is_section_list(printer::Printer, value) =
    value isa AbstractVector && !isempty(value) && all(item -> is_section(printer, item), value)
has_header(printer::Printer, value) = is_section(printer, value) || is_section_list(printer, value)

# `depth` counts the headers that stand above the table's own keys.
function print_table(printer::Printer, table::AbstractDict, path::Vector{String}, depth::Int)
    length(path) < MOST_DEPTH || error("the tables are nested more deeply than the limit of $MOST_DEPTH")
    io = printer.io
    entries = entries_of(printer, table)
    is_first = true
    for (name, value) in entries
        has_header(printer, value) && continue
        Base.print(io, "    "^max(depth - 1, 0))
        print_entry(printer, name, value)
        Base.println(io)
        is_first = false
    end
    for (name, value) in entries
        has_header(printer, value) || continue
        is_first || Base.println(io)
        is_first = false
        push!(path, name)
        print_section(printer, value, path, depth)
        pop!(path)
    end
end

function print_section(printer::Printer, table::AbstractDict, path::Vector{String}, depth::Int)
    # The headers of its parts imply a table that holds nothing else.
    is_implied = !isempty(table) && all(value -> has_header(printer, value), values(table))
    is_implied || print_header(printer.io, "[", path, "]", depth)
    return print_table(printer, table, path, depth + !is_implied)
end

function print_section(printer::Printer, tables::AbstractVector, path::Vector{String}, depth::Int)
    for table in tables
        print_header(printer.io, "[[", path, "]]", depth)
        print_table(printer, table, path, depth + 1)
    end
end

print_header(io::IO, opening::String, path::Vector{String}, closing::String, depth::Int) =
    Base.println(io, "    "^depth, opening, join(map(key_text, path), '.'), closing)

function print_entry(printer::Printer, name::String, value)
    Base.print(printer.io, key_text(name), " = ")
    return print_value(printer, value)
end

print_value(printer::Printer, value::Scalar) = Base.print(printer.io, value_text(value))

function print_value(printer::Printer, items::AbstractVector)
    Base.print(printer.io, '[')
    for (i, item) in enumerate(items)
        i > 1 && Base.print(printer.io, ", ")
        print_value(printer, printable(printer, item))
    end
    return Base.print(printer.io, ']')
end

function print_value(printer::Printer, table::AbstractDict)
    Base.print(printer.io, '{')
    for (i, (name, value)) in enumerate(entries_of(printer, table))
        i > 1 && Base.print(printer.io, ", ")
        print_entry(printer, name, value)
    end
    return Base.print(printer.io, '}')
end

is_bare(c::Char) = 'a' <= c <= 'z' || 'A' <= c <= 'Z' || '0' <= c <= '9' || c == '_' || c == '-'
key_text(name::String) = !isempty(name) && all(is_bare, name) ? name : quoted(name, "\"")

value_text(text::AbstractString) = quoted(text, '\n' in text ? "\"\"\"" : "\"")
value_text(number::Integer) = string(number)
value_text(number::Unsigned) = "0x" * string(number; base = 16, pad = 2 * ndigits(number; base = 256))
value_text(number::AbstractFloat) = lowercase(string(Float64(number)))
value_text(date::Dates.Date) = Dates.format(date, "yyyy-mm-dd")
value_text(time::Dates.Time) = Dates.format(time, "HH:MM:SS.sss")
value_text(moment::Dates.DateTime) = Dates.format(moment, "yyyy-mm-dd\\THH:MM:SS.sss\\Z")

function quoted(text::AbstractString, quotes::String)
    isvalid(text) || error("TOML print: invalid character in ", repr(text))
    return quotes * sprint(Base.print_backslashed, String(text)) * quotes
end
