# Writing rows as a delimited text.

export writedlm

"""
`writedlm(io_or_path, rows, delimiter = '\\t'; quotes = true)` writes a matrix, or a collection of rows, a row to a
line. A string that holds the delimiter, a quote or a line end is put in quotes.
"""
function writedlm(io::IO, rows, delimiter = '\t'; quotes::Bool = true)
    rows isa AbstractMatrix && isempty(rows) && return nothing
    line = IOBuffer()
    for row in (rows isa AbstractMatrix ? eachrow(rows) : rows)
        write_row(line, row, string(delimiter), quotes)
        write(io, Base.take_string!(line))
    end
    return nothing
end
writedlm(path::AbstractString, rows, delimiter = '\t'; options...) =
    open(io -> writedlm(io, rows, delimiter; options...), path, "w")

function write_row(io::IOBuffer, row, delimiter::String, quotes::Bool)
    is_first = true
    for value in (row isa AbstractString || !applicable(iterate, row) ? (row,) : row)
        is_first || print(io, delimiter)
        is_first = false
        if quotes && value isa AbstractString && (occursin(delimiter, value) || any(in("\"\n\r"), value))
            print(io, '"', replace(value, '"' => "\"\""), '"')
        else
            print(io, value)
        end
    end
    return println(io)
end
