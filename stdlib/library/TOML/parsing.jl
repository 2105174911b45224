# Reading TOML into dictionaries.

import Dates

"`TOML.ParserError` says why a text is not TOML, and at which `line` and `column` of the file at `filepath`."
struct ParserError <: Exception
    message::String
    str::String
    filepath::Union{String,Nothing}
    line::Int
    column::Int
    pos::Int
end

function Base.showerror(io::IO, error::ParserError)
    Base.println(io, "TOML Parser error:")
    Base.println(io, something(error.filepath, "none"), ':', error.line, ':', error.column, " error: ", error.message)
    return Base.print_excerpt(io, error.str, error.pos)
end

"`TOML.Parser()` may be the first argument of the functions that parse. It makes no difference here."
struct Parser end

const Source = Union{AbstractString,IO}

"""
`TOML.parse(text)` is the `Dict{String,Any}` that a string or a stream holds. It throws a `TOML.ParserError` if that is
not TOML. Dates and times become a `Date`, a `Time` or a `DateTime`.
"""
parse(text::Source) = table_or_throw(tryparse(text))
parse(::Parser, text::Source) = parse(text)

"`TOML.tryparse(text)` is like `TOML.parse`, but returns the error."
tryparse(text::AbstractString) = table_or_error(String(text), nothing)
tryparse(io::IO) = tryparse(read(io, String))
tryparse(::Parser, text::Source) = tryparse(text)

"`TOML.parsefile(path)` is like `TOML.parse`, for the text of a file."
parsefile(path::AbstractString) = table_or_throw(tryparsefile(path))
parsefile(::Parser, path::AbstractString) = parsefile(path)

"`TOML.tryparsefile(path)` is like `TOML.parsefile`, but returns the `TOML.ParserError`."
function tryparsefile(path::AbstractString)
    ispath(path) && !isdir(path) || error(repr(path), ": No such file")
    return table_or_error(read(path, String), path)
end
tryparsefile(::Parser, path::AbstractString) = tryparsefile(path)

table_or_throw(result) = result isa ParserError ? throw(result) : result

function table_or_error(text::String, path::Union{AbstractString,Nothing})
    tree = toml_tree(text)
    tree isa Vector{Any} && return table_of(tree)
    cause, index = tree::Tuple{String,Int}
    line, column = Base.line_and_column(text, index)
    return ParserError(cause, text, path === nothing ? nothing : abspath(path), line, column, index)
end

function table_of(node::Vector{Any})
    table = Dict{String,Any}()
    i = 2
    while i < length(node)
        table[node[i]::String] = value_of(node[i+1])
        i += 2
    end
    return table
end

function value_of(@nospecialize(node))
    node isa Vector{Any} || return node
    kind = node[1]::Symbol
    kind === :table && return table_of(node)
    popfirst!(node)
    kind === :array && return array_of(node)
    kind === :integer && return integer_of(node[1]::String, node[2]::Int)
    return moment_of(kind, node)
end

function array_of(items::Vector{Any})
    isempty(items) && return items
    items[1] = value_of(items[1])
    T = typeof(items[1])
    for i in 2:length(items)
        items[i] = value_of(items[i])
        items[i] isa T || (T = Any)
    end
    return T <: Union{String,Bool,Int64,UInt64,Float64} ? Vector{T}(items) : items
end

function integer_of(digits::String, base::Int)
    for T in (base == 10 ? (Int128,) : (UInt64, UInt128))
        number = Base.tryparse(T, digits; base)
        number === nothing || return number
    end
    return Base.parse(BigInt, digits; base)
end

moment_of(kind::Symbol, parts::Vector{Any}) =
    (kind === :date ? Dates.Date : kind === :time ? Dates.Time : Dates.DateTime)(parts...)
