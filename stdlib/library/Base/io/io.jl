# Streams, and writing to them.

export IO, stdout, stderr, devnull, write, flush, close, isopen, IOContext, displaysize

"The supertype of streams. One that can be written needs a method `write(io, byte::UInt8)`."
abstract type IO end

# What the kernels in Rust print without help.
const Plain = Union{Utf8,Char,Symbol,Bool,Int64}

struct StandardStream{is_terminal} <: IO
    descriptor::Int
end

"The standard output of the program."
const stdout = StandardStream{stream_is_terminal(1)}(1)

"The standard error of the program. What waits in `stdout` is written before it."
const stderr = StandardStream{stream_is_terminal(2)}(2)

struct DevNull <: IO end

"A stream that drops all that is written to it."
const devnull = DevNull()

# Prints a plain value, and counts the bytes.
@primitive emit(io::StandardStream, x::Plain) = stream_write(getfield(io, :descriptor), x)
emit(::DevNull, x::Plain) = string_size(text_concat(x))
function emit(io::IO, x::Plain)
    text = text_concat(x)
    for i in 1:string_size(text)
        write(io, string_byte(text, i))
    end
    return string_size(text)
end

"""
`write(io, xs...)` writes the bytes of strings, characters, numbers and arrays, and counts them.

Example:

    write(IOBuffer(), "four")  # => 4
"""
write(io::IO, text::Union{AbstractString,Char}) = emit(io, utf8(text))
write(io::IO, name::Symbol) = emit(io, name)
write(io::IO, x::Bool) = write(io, UInt8(x))
write(io::IO, x::IEEEFloat) = write(io, float_bits(x))
write(io::IO, z::Complex) = write(io, real(z), imag(z))
write(io::IO, x::Rational) = write(io, numerator(x), denominator(x))
write(io::IO, items::AbstractArray) = sum(item -> write(io, item), items; init = 0)
write(io::IO, a, b, others...) = sum(x -> write(io, x), (a, b, others...))
function write(io::IO, n::BitInteger)
    n isa UInt8 && return write_byte(io, n)
    return sum(shift -> write(io, (n >> shift) % UInt8), 0:8:bit_width(n)-8)
end

# A malformed character prints as the one byte that it stands for.
byte_character(byte::UInt8) = wrap_int(Char, byte < 0x80 ? UInt32(byte) : 0x80000000 | byte)

write_byte(io::IO, ::UInt8) = error(typeof(io), " does not support byte I/O")
write_byte(io::Union{StandardStream,DevNull}, byte::UInt8) = emit(io, byte_character(byte))

"`flush(io)` passes on what has been written to a stream and still waits."
flush(::IO) = nothing
flush(::StandardStream) = stream_flush()

"""
`close(io)` ends the use of a stream.

Example:

    box = Channel(1); close(box)
    isopen(box)  # => false
"""
close(io::Union{StandardStream,DevNull}) = flush(io)

"`isopen(io)` says whether a stream has not been closed."
isopen(::Union{StandardStream,DevNull}) = true

struct StreamProperty
    key::Symbol
    value::Any
    older::Union{Nothing,StreamProperty}
end

"`IOContext(io, key => value, ...)` is `io` with properties for `show` to read, such as `get(io, :compact, false)`."
struct IOContext{T<:IO} <: IO
    io::T
    properties::Union{Nothing,StreamProperty}
end

stream_properties(::IO) = nothing
stream_properties(io::StandardStream) =
    stream_has_color(io.descriptor) ? StreamProperty(:color, true, nothing) : nothing
stream_properties(context::IOContext) = context.properties
bare_stream(io::IO) = io
bare_stream(context::IOContext) = context.io

function IOContext(io::IO, settings::Pair...)
    properties = stream_properties(io)
    for setting in settings
        properties = StreamProperty(setting.first, setting.second, properties)
    end
    return IOContext(bare_stream(io), properties)
end
IOContext(io::IO, model::IO) = IOContext(bare_stream(io), stream_properties(model))

function get(io::IO, key::Symbol, default)
    property = stream_properties(io)
    while property !== nothing
        property.key === key && return property.value
        property = property.older
    end
    return default
end

get(io::StandardStream, key::Symbol, default) = key === :color && stream_has_color(io.descriptor) ? true : default

function keys(io::IO)
    names, property = Symbol[], stream_properties(io)
    while property !== nothing
        push!(names, property.key)
        property = property.older
    end
    return names
end
in(setting::Pair, io::IO) = get(io, setting.first, devnull) === setting.second
haskey(io::IO, key::Symbol) = get(io, key, devnull) !== devnull
getindex(io::IO, key::Symbol) = haskey(io, key) ? get(io, key, nothing) : throw(KeyError(key))

show(io::IO, context::IOContext) = (print(io, "IOContext("); show(io, context.io); print(io, ')'))

emit(context::IOContext, x::Plain) = emit(context.io, x)
write_byte(context::IOContext, byte::UInt8) = write(context.io, byte)
flush(context::IOContext) = flush(context.io)

"`displaysize(io)` is the number of rows and columns that output should fit."
displaysize(io::IO = stdout) = get(io, :displaysize, (24, 80))::Tuple{Int,Int}
