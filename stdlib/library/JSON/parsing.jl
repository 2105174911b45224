# Reading JSON into dictionaries, vectors and plain values.

const Source = Union{AbstractString,AbstractVector{UInt8},IO,Base.AbstractCmd}

# What objects, integers and `null` become.
struct Reader{D,I}
    null::Any
end

"""
    JSON.parse(source, [T]; dicttype, inttype = Int64, null = nothing, allownan = false, jsonlines = false)

The value that a string, bytes, a stream or the output of a command holds. An array becomes a `Vector{Any}`, an object
a `JSON.Object{String,Any}` or a `dicttype`, and a number that is too large a `BigInt` or a `BigFloat`. With a type `T`,
such as a struct or a `Vector{Float64}`, the value is made one of that type. What is not JSON throws an `ArgumentError`
with the line and the cause.

`allownan` allows `NaN`, `Infinity` and `-Infinity`, or the texts given as `nan`, `inf` and `ninf`.
With `jsonlines`, each line holds a value, and the result is a vector of them.
"""
parse(source::Source, ::Type{T} = Any; options...) where {T} = parse_text(text_of(source), T, nothing; options...)

"`JSON.parsefile(path, [T]; options...)` parses a file. One named `.jsonl` or `.ndjson` has a value on each line."
function parsefile(path::AbstractString, ::Type{T} = Any; use_mmap::Bool = true, options...) where {T}
    jsonlines = endswith(path, ".jsonl") || endswith(path, ".ndjson")
    return parse_text(read(path, String), T, path; jsonlines, options...)
end
parsefile(io::IO, T::Type...; options...) = parse(io, T...; options...)

"`JSON.isvalidjson(source; options...)` says whether `JSON.parse` would succeed."
function isvalidjson(source::Source; options...)
    try
        parse(source; options...)
        return true
    catch exception
        return exception isa ArgumentError ? false : rethrow()
    end
end

text_of(text::AbstractString) = String(text)
text_of(bytes::AbstractVector{UInt8}) = String(collect(bytes))
text_of(source::Union{IO,Base.AbstractCmd}) = read(source, String)

function parse_text(text::String, T::Type, path::Union{AbstractString,Nothing};
                    dicttype::Type = Object{String,Any}, inttype::Type{<:Real} = Int64, null = nothing,
                    jsonlines::Bool = false, allownan::Bool = false,
                    nan::String = "NaN", inf::String = "Infinity", ninf::String = "-Infinity")
    spellings = allownan ? (nan, inf, ninf) : ("", "", "")
    tree = jsonlines ? line_trees(text, path, spellings) : tree_of(SubString(text), path, spellings)
    reader = Reader{dicttype isa UnionAll ? dicttype{String,Any} : dicttype,inttype}(null)
    value = value_of(reader, tree)
    return T === Any ? value : typed(T, value)
end

line_trees(text::String, path::Union{AbstractString,Nothing}, spellings::NTuple{3,String}) =
    Any[tree_of(line, path, spellings) for line in eachsplit(text, '\n') if !all(isspace, line)]

function tree_of(part::SubString{String}, path::Union{AbstractString,Nothing}, spellings::NTuple{3,String})
    tree = json_tree(part, spellings...)
    tree isa Tuple{String,Int} || return tree
    cause, index = tree
    throw(ArgumentError(sprint(describe_fault, cause, part.string, part.offset + index, path)))
end

function describe_fault(io::IO, cause::String, text::String, index::Int, path::Union{AbstractString,Nothing})
    line, column = Base.line_and_column(text, index)
    file = path === nothing ? "" : " in $(repr(path))"
    println(io, "invalid JSON", file, " at line ", line, ", column ", column, ": ", plain_cause(cause, text, index))
    return Base.print_excerpt(io, text, index)
end

function plain_cause(cause::String, text::String, index::Int)
    rest = SubString(text, thisind(text, max(index, 1)))
    startswith(rest, r"NaN|-?Infinity") && return "JSON has no such number; `allownan = true` allows it as a value"
    startswith(rest, r"/[/*]") && return "JSON has no comments"
    return lowercasefirst(escape_string(cause, ""))
end

function value_of(reader::Reader{D,I}, @nospecialize(node)) where {D,I}
    node isa Vector{Any} && return array_of(reader, node)
    node isa Tuple{Vector{Any}} && return object_of(reader, node[1])
    node isa Tuple{String} && return large_number(I, node[1])
    node isa Int64 && return convert(I, node)
    return node === nothing ? reader.null : node
end

function array_of(reader::Reader, items::Vector{Any})
    for i in 1:length(items)
        items[i] = value_of(reader, items[i])
    end
    return items
end

function object_of(reader::Reader{D}, items::Vector{Any}) where {D}
    object = D()
    for i in 1:2:length(items)
        object[key_of(keytype(D), items[i]::String)] = value_of(reader, items[i+1])
    end
    return object
end

key_of(::Type{Symbol}, key::String) = Symbol(key)
key_of(::Type, key::String) = key

function large_number(::Type{I}, digits::String) where {I}
    any(in(".eE"), digits) || return Base.parse(I === Int64 ? BigInt : I, digits)
    number = Base.parse(BigFloat, digits)
    return isfinite(number) ? number : throw(ArgumentError("the JSON number $(first(digits, 40)) is too large"))
end
