# `print` writes a value as plain text. Unless its type has a method, that is what `show` writes.

export print, println, string, sprint, repr, summary, showable, MIME, @MIME_str

"""
`print([io,] xs...)` writes values as plain text: strings and characters have no quotes.

Example:

    print("a", 1, :b)  # prints a1b
"""
print(io::IO, x) = (show(io, x); nothing)
print(io::IO, x::Plain) = (emit(io, x); nothing)
print(io::IO, s::AbstractString) = foreach(c -> print(io, c), s)
print(io::IO, s::Utf8) = (emit(io, s); nothing)
print(io::IO, n::BitInteger) = print(io, integer_text(n, 10, 1))
print(io::IO, n::Int64) = (emit(io, n); nothing)
print(io::IO, x::Float32) = print(io, float_text(x, is_compact(io)))
print(io::IO, xs...) = print_each(io, xs)
print(xs...) = print_each(stdout, xs)

"""
`println([io,] xs...)` prints values, and then ends the line.

Example:

    println("total: ", 1 + 2)  # prints total: 3
"""
println(io::IO, xs...) = (print_each(io, xs); print(io, '\n'))
println(xs...) = println(stdout, xs...)
@primitive println(xs::Plain...) = (stream_write(1, xs..., '\n'); nothing)

# The first values have a call each, so that compiled code knows their types and needs no tuple.
function print_each(io::IO, xs::Tuple)
    count = nfields(xs)
    count >= 1 && print(io, getfield(xs, 1))
    count >= 2 && print(io, getfield(xs, 2))
    count >= 3 && print(io, getfield(xs, 3))
    count >= 4 && print(io, getfield(xs, 4))
    i = 5
    while i <= count
        print(io, getfield(xs, i))
        i += 1
    end
end

"""
`string(xs...)` is the text that `print` would write. `string(n; base, pad)` writes an integer in any base.

Example:

    string("x", 1)  # => "x1"
    string(255; base = 16)  # => "ff"
    string(7; pad = 3)  # => "007"
"""
function string(xs...)
    xs isa Tuple{AbstractString} && return xs[1]
    io = IOBuffer()
    print_each(io, xs)
    return take_string!(io)
end
@primitive begin
    string(xs::Plain...) = text_concat(xs...)
    string(x::Plain) = text_concat(x)
    string(s::String) = s
    function string(n::Int64; base::Integer = 10, pad::Integer = 1)
        return base == 10 && pad == 1 ? text_concat(n) : digit_text(n, Int(base), Int(pad))
    end
    string(n::BitInteger; base::Integer = 10, pad::Integer = 1) = digit_text(n, Int(base), Int(pad))
end
function string(x::Bool; base = nothing, pad = nothing)
    return base === pad === nothing ? text_concat(x) : digit_text(Int(x), something(base, 10), something(pad, 1))
end

function digit_text(n::BitInteger, base::Int, pad::Int)
    base < -1 || return integer_text(n, base, pad)
    return join(integer_text(digit, -base, 1) for digit in reverse(digits(n; base, pad)))
end

"""
`sprint(f, args...; context)` calls `f(io, args...)`, and gives what that wrote as a string.

Example:

    sprint(print, 1, "+", 2)  # => "1+2"
"""
function sprint(f, args...; context = nothing, sizehint::Integer = 0)
    io = IOBuffer()
    f(context === nothing ? io : context isa Tuple ? IOContext(io, context...) : IOContext(io, context), args...)
    return take_string!(io)
end

"""
`repr(x; context)` is the text that `show` would write.

Example:

    repr(:name)  # => ":name"
"""
repr(x; context = nothing) = sprint(show, x; context)

"`repr(mime, x; context)` is `x` in a format. A string or bytes that can't be shown in it are taken to be in it already."
function repr(mime::Union{MIME,AbstractString}, x; context = nothing)
    is_formatted = x isa Union{String,Vector{UInt8}} && !showable(mime, x)
    return is_formatted ? x : sprint(show, mime, x; context)
end

"Names a format for `show(io, mime, x)`. `MIME\"text/plain\"` is the fuller form that `display` and the REPL use."
struct MIME{name} end

MIME(name::Union{AbstractString,Symbol}) = MIME{Symbol(name)}()
MIME(mime::MIME) = mime
print(io::IO, ::MIME{name}) where {name} = print(io, name)
show(io::IO, mime::MIME) = print(io, "MIME type ", mime)

"`MIME\"text/plain\"` is the type `MIME{Symbol(\"text/plain\")}`."
macro MIME_str(name)
    return MIME{Symbol(name)}
end

const PlainText = MIME{make_symbol("text/plain")}

show(io::IO, ::PlainText, x) = show(io, x)
show(io::IO, mime::AbstractString, x) = show(io, MIME(mime), x)

"`showable(mime, x)` says whether `show` has a method for a value in that format."
showable(mime::Union{MIME,AbstractString}, x) = applicable(show, stdout, MIME(mime), x)

"`summary([io,] x)` describes a value briefly, by default with its type."
summary(x) = sprint(summary, x)
summary(io::IO, x) = print(io, typeof(x))
summary(io::IO, s::AbstractString) = print(io, isempty(s) ? "empty" : "$(ncodeunits(s))-codeunit", ' ', typeof(s))
