# From text to code.

const FileName = Union{AbstractString,Symbol}

"""
    Meta.parse(text; raise = true, filename = "none")
    Meta.parse(text, start; greedy = true, raise = true)

The one expression in a text, or the one that begins at an index together with the index after it. Text that ends too soon
gives an `Expr(:incomplete)`. Other bad syntax throws `ParseError`, or gives an `Expr(:error)` if `raise` is false.
Unless it is `greedy`, it reads only one name, literal or bracketed expression.
"""
function parse(text::AbstractString; raise::Bool = true, filename::FileName = "none", depwarn::Bool = true)
    parsed = parse_text(String(text), String(filename))
    parsed isa Expr || return parse_failure(parsed..., raise)
    statements = filter(code -> !(code isa LineNumberNode), parsed.args)
    length(statements) > 1 && return parse_failure("extra token after end of expression", false, raise)
    return isempty(statements) ? nothing : statements[1]
end

function parse(text::AbstractString, start::Integer; greedy::Bool = true, raise::Bool = true,
    filename::FileName = "none", depwarn::Bool = true)
    greedy || return parse_atom(text, start, raise, filename)
    stop = start - 1
    while true
        stop = something(findnext('\n', text, stop + 1), lastindex(text))
        code = parse(SubString(text, start, stop); raise, filename)
        is_finished = code !== nothing && !isexpr(code, :incomplete)
        (is_finished || stop >= lastindex(text)) && return code, nextind(text, stop)
    end
end

# The shortest text that is a whole expression, and that ends within no name or number.
function parse_atom(text::AbstractString, start::Integer, raise::Bool, filename::FileName)
    for token in eachmatch(r"\d[\w.]*(?:(?<=[ef])[-+]\d+)?|[\w!]+|\"\"\"|:\w+|\S", SubString(text, start))
        stop = start + token.offset + ncodeunits(token.match) - 1
        code = parse(SubString(text, start, prevind(text, stop)); raise = false, filename)
        isexpr(code, (:incomplete, :error)) || return code, stop
    end
    return parse(text, start; raise, filename)
end

"`Meta.parseatom(text, start)` is the shortest expression that begins at an index, together with the index after it."
function parseatom(text::AbstractString, start::Integer; filename::FileName = "none")
    return parse_atom(text, start, false, filename)
end

"`Meta.parseall(text; filename)` is an `Expr(:toplevel)` of all the statements in a text. Bad syntax becomes one that throws."
function parseall(text::AbstractString; filename::FileName = "none", lineno::Integer = 1)
    parsed = parse_text("\n"^(lineno - 1) * text, String(filename))
    return parsed isa Expr ? parsed : Expr(:toplevel, parse_failure(parsed..., false))
end

function parse_failure(message::String, is_incomplete::Bool, raise::Bool)
    failure = ParseError(message)
    is_incomplete && return Expr(:incomplete, failure)
    return raise ? throw(failure) : Expr(:error, failure)
end
