# A recursive parser and printer for JSON, on a stream.
struct JSONError <: Exception
    position::Int
    expected::String
end
Base.showerror(io::IO, e::JSONError) = print(io, "expected ", e.expected, " at byte ", e.position)

nextchar(io) = eof(skipchars(isspace, io)) ? '\0' : peek(io, Char)
expect(io, c) = nextchar(io) == c ? read(io, Char) : throw(JSONError(position(io), repr(c)))

function items(f, io, close)
    read(io, Char)
    while nextchar(io) != close
        f()
        nextchar(io) == close || expect(io, ',')
    end
    skip(io, 1)
end

function value(io::IO)
    c = nextchar(io)
    if c == '['
        list = Any[]
        items(() -> push!(list, value(io)), io, ']')
        list
    elseif c == '{'
        fields = Pair{String,Any}[]
        items(io, '}') do
            key = value(io)
            expect(io, ':')
            push!(fields, key => value(io))
        end
        fields
    elseif c == '"'
        read(io, Char)
        unescape_string(readuntil(io, '"'))
    else
        word = IOBuffer()
        while !eof(io) && peek(io, Char) ∉ ",]} \n"
            write(word, read(io, Char))
        end
        token = String(take!(word))
        token == "null" ? nothing : @something tryparse(Int, token) tryparse(Float64, token) tryparse(Bool, token) throw(JSONError(position(io), "a value"))
    end
end

tojson(x::Union{Real,AbstractString}) = repr(x)
tojson(::Nothing) = "null"
tojson((k, v)::Pair) = "$(tojson(k)): $(tojson(v))"
tojson(v::Vector{<:Pair}) = '{' * join(map(tojson, v), ", ") * '}'
tojson(v::Vector) = string('[', join(tojson.(v), ", "), ']')

data = value(IOBuffer(raw"""{"name": "caf\u00e9\n", "tags": [1, -2.5e3, true, null, []], "o": {"k": 1e-7}}"""))
println(data)
println(tojson(data))
for bad in ("[1 2]", "{\"a\" 1}", "[nope]")
    try
        value(IOBuffer(bad))
    catch e
        showerror(stdout, e)
        println()
    end
end
