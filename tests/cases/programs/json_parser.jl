module MiniJSON

export parse_json, to_json

struct ParseFailure <: Exception
    message::String
    position::Int
end
Base.showerror(io::IO, e::ParseFailure) = print(io, "bad JSON at ", e.position, ": ", e.message)

mutable struct Cursor
    const text::String
    pos::Int
end

atend(c::Cursor) = c.pos > ncodeunits(c.text)
Base.peek(c::Cursor) = atend(c) ? '\0' : c.text[c.pos]
advance!(c::Cursor) = (ch = peek(c); c.pos = nextind(c.text, c.pos); ch)
skipspace!(c) = while isspace(peek(c)) advance!(c) end
expect!(c, ch) = (skipspace!(c); peek(c) == ch ? advance!(c) : throw(ParseFailure("expected $(repr(ch))", c.pos)))

const LITERALS = ("true" => true, "false" => false, "null" => nothing)
const ESCAPES = Dict('n' => '\n', 't' => '\t', '"' => '"', '\\' => '\\')

value!(c::Cursor) = (skipspace!(c); value!(c, Val(peek(c))))

function items!(f, c, closer)
    advance!(c)
    skipspace!(c)
    peek(c) == closer && return advance!(c)
    while true
        f()
        skipspace!(c)
        peek(c) == ',' || break
        advance!(c)
    end
    expect!(c, closer)
end

function value!(c, ::Val{'['})
    out = []
    items!(() -> push!(out, value!(c)), c, ']')
    out
end

function value!(c, ::Val{'{'})
    out = Pair{String,Any}[]
    items!(c, '}') do
        key = value!(c)::String
        expect!(c, ':')
        push!(out, key => value!(c))
    end
    out
end

value!(c, ::Val{'"'}) = sprint() do io
    advance!(c)
    while (ch = advance!(c)) != '"'
        atend(c) && throw(ParseFailure("unterminated string", c.pos))
        print(io, ch == '\\' ? ESCAPES[advance!(c)] : ch)
    end
end

function value!(c, ::Val)
    rest = SubString(c.text, c.pos)
    for (word, value) in LITERALS
        startswith(rest, word) || continue
        c.pos += length(word)
        return value
    end
    start = c.pos
    while peek(c) in "+-.eE" || isdigit(peek(c))
        advance!(c)
    end
    token = c.text[start:c.pos-1]
    @something tryparse(Int, token) tryparse(Float64, token) throw(ParseFailure("unexpected input", start))
end

parse_json(text::AbstractString) = value!(Cursor(text, 1))

to_json(::Nothing) = "null"
to_json(x::Real) = string(x)
to_json(s::AbstractString) = repr(s)
to_json(v::Vector) = "[" * join(to_json.(v), ",") * "]"
to_json(d::Vector{<:Pair}) = "{" * join(("$(to_json(k)):$(to_json(v))" for (k, v) in d), ",") * "}"

end

using .MiniJSON
for text in ("""{"a": [1, 2.5, -3e2], "b": {"c": null, "d": "x\\ny"}, "é": true}""", "[]", "[1, 2", "{\"a\" 1}", "nope")
    try
        parsed = parse_json(text)
        println(parsed, "\n", to_json(parsed))
    catch e
        e isa MiniJSON.ParseFailure || rethrow()
        showerror(stdout, e)
        println()
    end
end
