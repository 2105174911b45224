# Finding the fields of a delimited text.

const QUOTE = 0x22
const CR = 0x0d

# The delimiter, the end of a line and the start of a comment are texts, since a character may take several bytes.
struct Dialect
    # It is empty if any run of white space separates fields.
    delimiter::String
    eol::String
    # It is empty if there are no comments.
    comment::String
    quotes::Bool
    skipblanks::Bool
end

# The bytes of a field, without the quotes around it.
struct Field
    first::Int
    last::Int
    is_quoted::Bool
end

struct Table
    text::String
    path::Union{String,Nothing}
    fields::Vector{Field}
    # How many fields lie before each row, and then how many there are.
    offsets::Vector{Int}
end

row_count(table::Table) = length(table.offsets) - 1
row_length(table::Table, row::Int) = table.offsets[row+1] - table.offsets[row]

@noinline function fail(table::Table, index::Int, column::Int, cause::String)
    file = table.path === nothing ? "" : " of $(repr(table.path))"
    return error("at line $(Base.line_and_column(table.text, index)[1])$file, column $column: $cause")
end

# The size of a mark if it stands at an index, and else 0.
@inline function size_at(text::String, at::Int, mark::String)
    size = ncodeunits(mark)
    at + size - 1 <= ncodeunits(text) || return 0
    for i in 1:size
        codeunit(text, at + i - 1) == codeunit(mark, i) || return 0
    end
    return size
end

# Lines that should end with LF may also end with CRLF or CR.
@inline function eol_size(text::String, at::Int, dialect::Dialect)
    at <= ncodeunits(text) && codeunit(text, at) == CR && dialect.eol == "\n" && return 1 + size_at(text, at + 1, "\n")
    return size_at(text, at, dialect.eol)
end

@inline is_blank(byte::UInt8) = byte == 0x20 || byte == 0x09

@inline function delimiter_size(text::String, at::Int, dialect::Dialect)
    isempty(dialect.delimiter) || return size_at(text, at, dialect.delimiter)
    return Int(at <= ncodeunits(text) && is_blank(codeunit(text, at)))
end

@inline ends_row(text::String, at::Int, dialect::Dialect) =
    at > ncodeunits(text) || eol_size(text, at, dialect) > 0 || size_at(text, at, dialect.comment) > 0

@inline ends_field(text::String, at::Int, dialect::Dialect) =
    delimiter_size(text, at, dialect) > 0 || ends_row(text, at, dialect)

function next_line(text::String, at::Int, dialect::Dialect)
    while at <= ncodeunits(text) && eol_size(text, at, dialect) == 0
        at += 1
    end
    return at + eol_size(text, at, dialect)
end

function after_padding(text::String, at::Int, dialect::Dialect)
    while isempty(dialect.delimiter) && delimiter_size(text, at, dialect) > 0 && eol_size(text, at, dialect) == 0
        at += 1
    end
    return at
end

function split_table(text::String, path::Union{String,Nothing}, dialect::Dialect, skipstart::Int)
    table = Table(text, path, Field[], [0])
    at = 1 + size_at(text, 1, "\ufeff")
    for _ in 1:min(skipstart, ncodeunits(text))
        at = next_line(text, at, dialect)
    end
    while (at = after_padding(text, at, dialect)) <= ncodeunits(text)
        is_skipped = size_at(text, at, dialect.comment) > 0 || dialect.skipblanks && ends_row(text, at, dialect)
        at = next_line(text, is_skipped ? at : add_row!(table, at, dialect), dialect)
    end
    return table
end

# This and the next two give the index after what they have added.
function add_row!(table::Table, at::Int, dialect::Dialect)
    text = table.text
    while true
        is_quoted = dialect.quotes && at <= ncodeunits(text) && codeunit(text, at) == QUOTE
        at = is_quoted ? add_quoted_field!(table, at, dialect) : add_field!(table, at, dialect)
        at = after_padding(text, at, dialect)
        ends_row(text, at, dialect) && break
        at += ncodeunits(dialect.delimiter)
    end
    push!(table.offsets, length(table.fields))
    return at
end

function add_field!(table::Table, start::Int, dialect::Dialect)
    at = start
    while !ends_field(table.text, at, dialect)
        at += 1
    end
    push!(table.fields, Field(start, at - 1, false))
    return at
end

function add_quoted_field!(table::Table, start::Int, dialect::Dialect)
    text, column = table.text, length(table.fields) - table.offsets[end] + 1
    at = start + 1
    while at <= ncodeunits(text) && (codeunit(text, at) != QUOTE || size_at(text, at, "\"\"") > 0)
        at += codeunit(text, at) == QUOTE ? 2 : 1
    end
    at <= ncodeunits(text) || fail(table, start, column, "the quote that starts the field is never closed")
    ends_field(text, at + 1, dialect) ||
        fail(table, at, column, "unexpected character $(repr(text[at+1])) after a quoted field")
    push!(table.fields, Field(start + 1, at - 1, true))
    return at + 1
end
