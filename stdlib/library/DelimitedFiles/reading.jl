# Reading a delimited text into a matrix.

export readdlm

const Source = Union{AbstractString,IO,AbstractVector{UInt8}}

"""
    readdlm(source, [delimiter], [T], [eol]; header = false, skipstart = 0, skipblanks = true, quotes = true,
            comments = false, comment_char = '#', dims)

The matrix in a file, a stream or bytes. Without a delimiter, white space separates the fields. Without a type `T`, the
result is a `Matrix{Float64}` if all fields are numbers, and else a `Matrix{Any}` of numbers, `Bool`s and strings.
Short rows are filled with `""`. With `header`, the result is the matrix and a matrix of the first row's strings.
`skipstart` counts lines to ignore. A field in double quotes may hold delimiters, line ends and doubled quotes.
"""
readdlm(source::Source, T::Type...; options...) = read_matrix(source, "", '\n', T...; options...)
readdlm(source::Source, delimiter::AbstractChar, eol::AbstractChar = '\n'; options...) =
    read_matrix(source, string(delimiter), eol; options...)
readdlm(source::Source, delimiter::AbstractChar, T::Type, eol::AbstractChar = '\n'; options...) =
    read_matrix(source, string(delimiter), eol, T; options...)

text_of(io::IO) = read(io, String)
text_of(bytes::AbstractVector{UInt8}) = String(collect(bytes))
function text_of(path::AbstractString)
    ispath(path) && !isdir(path) || throw(ArgumentError("Cannot open '$path': not a file"))
    return read(path, String)
end

function read_matrix(source::Source, delimiter::String, eol::AbstractChar, T::Union{Type,Nothing} = nothing;
                     header::Bool = false, skipstart::Integer = 0, skipblanks::Bool = true, quotes::Bool = true,
                     comments::Bool = false, comment_char::AbstractChar = '#', use_mmap::Bool = false,
                     dims::Union{Tuple{Integer,Integer},Nothing} = nothing, unknown...)
    isempty(unknown) || throw(ArgumentError("unknown option $(first(keys(unknown)))"))
    dialect = Dialect(delimiter, string(eol), comments ? string(comment_char) : "", quotes, skipblanks)
    path = source isa AbstractString ? String(source) : nothing
    table = split_table(text_of(source), path, dialect, Int(skipstart))
    height, width = table_size(table, dims)
    rows = 1+header:height
    matrix = T === nothing ? guess_matrix(table, rows, width) : typed_matrix(T, table, rows, width)
    return header ? (matrix, typed_matrix(AbstractString, table, 1:1, width)) : matrix
end

function table_size(table::Table, dims::Union{Tuple{Integer,Integer},Nothing})
    height, width = row_count(table), 0
    height > 0 || error(table.path === nothing ? "the text" : repr(table.path), " has no rows")
    for row in 1:height
        width = max(width, row_length(table, row))
    end
    dims === nothing && return (height, width)
    dims[1] >= height && dims[2] >= width || error("the table has the size $((height, width)), which exceeds `dims`")
    return (Int(dims[1]), Int(dims[2]))
end

has_field(table::Table, row::Int, column::Int) = row <= row_count(table) && column <= row_length(table, row)
field_at(table::Table, row::Int, column::Int) = table.fields[table.offsets[row]+column]

# It is empty beyond the end of a row.
function field_text(table::Table, row::Int, column::Int)
    has_field(table, row, column) || return SubString("")
    field = field_at(table, row, column)
    text = text_slice(table.text, field.first, field.last)
    isvalid(text) && !occursin('\0', text) || fail(table, field.first, column, "the text is not UTF-8")
    return SubString(field.is_quoted ? replace(text, "\"\"" => "\"") : text)
end

function guess_matrix(table::Table, rows::UnitRange{Int}, width::Int)
    numbers = Matrix{Float64}(undef, length(rows), width)
    for row in rows, column in 1:width
        number = tryparse(Float64, field_text(table, row, column))
        number === nothing && return typed_matrix(Any, table, rows, width)
        numbers[row-first(rows)+1, column] = number
    end
    return numbers
end

function typed_matrix(::Type{T}, table::Table, rows::UnitRange{Int}, width::Int) where {T}
    matrix = Matrix{T}(undef, length(rows), width)
    for row in rows, column in 1:width
        value = cell(T, field_text(table, row, column))
        value === nothing && refuse_cell(T, table, row, column)
        matrix[row-first(rows)+1, column] = value
    end
    return matrix
end

# It is `nothing` if the text is no `T`.
cell(::Type{Any}, text::SubString) =
    @something(tryparse(Int, text), tryparse(Bool, text), tryparse(Float64, text), text)
cell(::Type{<:AbstractString}, text::SubString) = text
cell(::Type{<:AbstractChar}, text::SubString) = length(text) == 1 ? text[1] : nothing
cell(::Type{T}, text::SubString) where {T} = T <: Number && isconcretetype(T) ? tryparse(T, text) : nothing

@noinline function refuse_cell(T::Type, table::Table, row::Int, column::Int)
    if has_field(table, row, column)
        entry = repr(first(field_text(table, row, column), 80))
        fail(table, field_at(table, row, column).first, column, "file entry $entry cannot be converted to $T")
    end
    index = row <= row_count(table) ? field_at(table, row, 1).first : ncodeunits(table.text) + 1
    return fail(table, index, column, "a value is missing")
end
