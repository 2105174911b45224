# Reading streams. Each keeps the bytes that it has fetched in an `IOBuffer`.

export stdin, read, peek, eof, readline, readlines, eachline, readuntil, readchomp, countlines
export read!, readbytes!, readavailable, readeach, skipchars, copyline, copyuntil

mutable struct StandardInput{is_terminal} <: IO
    const fetched::IOBuffer
    # What `redirect_stdin` has put in its place.
    source::Union{Nothing,IOStream,DevNull}
end

"The standard input of the program."
const stdin = StandardInput{stream_is_terminal(0)}(IOBuffer(; append = true), nothing)

const Readable = Union{IOBuffer,StandardInput,IOStream,DevNull,PipeEndpoint,AbstractPipe}

isopen(::StandardInput) = true
isreadable(io::Union{StandardInput,StandardStream,DevNull}) = !(io isa StandardStream)
iswritable(io::Union{StandardInput,StandardStream,DevNull}) = !(io isa StandardInput)
bytesavailable(io::Union{StandardInput,DevNull}) = bytesavailable(fetched(io))
close(::StandardInput) = nothing

fetched(io::IOBuffer) = io.readable ? io : throw(ArgumentError("the IOBuffer is not readable"))
fetched(::DevNull) = IOBuffer()
fetched(io::IOStream) = io.fetched
fetched(io::StandardInput) = io.source === nothing ? io.fetched : fetched(io.source)

# Says whether there were more bytes.
fetch_more!(::Union{IOBuffer,DevNull}) = false
function fetch_more!(io::Union{StandardInput,IOStream})
    io isa StandardInput && io.source !== nothing && return fetch_more!(io.source)
    io isa IOStream && !isreadable(io) && return false
    return refill!(io.fetched, io isa IOStream ? file_read(io.file) : stdin_read())
end

function refill!(buffer::IOBuffer, bytes::String)
    array_delete!(buffer.data, 1, buffer.position)
    buffer.position = 0
    return emit(buffer, bytes) > 0
end

# Fetches until so many bytes wait, and says how many of them there are.
function await_bytes!(io::Readable, count::Int)
    while bytesavailable(fetched(io)) < count && fetch_more!(io)
    end
    return min(count, bytesavailable(fetched(io)))
end

function peek_text(io::Readable, count::Int)
    size, buffer = await_bytes!(io, count), fetched(io)
    return bytes_text(buffer.data, buffer.position + 1, buffer.position + size)
end

function read_text(io::Readable, count::Int)
    text = peek_text(io, count)
    skip(fetched(io), ncodeunits(text))
    return text
end

"`eof(io)` says whether a stream has no more bytes. It may wait for them."
eof(io::Readable) = await_bytes!(io, 1) == 0
eof(io::IOBuffer) = bytesavailable(io) <= 0

"`peek(io, T = UInt8)` is what `read(io, T)` would give, but leaves it in the stream."
function peek(io::Readable, ::Type{T} = UInt8) where {T<:BitInteger}
    size = type_size(T)
    await_bytes!(io, size) == size || throw(EOFError())
    buffer, number = fetched(io), zero(T)
    for i in size:-1:1
        number = number << 8 | buffer.data[buffer.position+i] % T
    end
    return number
end
peek(io::Readable, ::Type{F}) where {F<:IEEEFloat} = bitcast(F, peek(io, typeof(float_bits(zero(F)))))
peek(io::Readable, ::Type{Bool}) = peek(io) != 0
function peek(io::Readable, ::Type{Char})
    lead = peek(io)
    return lead < 0x80 ? Char(lead) : peek_text(io, clamp(leading_ones(lead), 1, 4))[1]
end

"""
`read(io, T)` reads a number, a `Char`, or all the rest as a `String`. `read(io, n)` reads up to `n` bytes.

Example:

    read(IOBuffer("text"), String)  # => "text"
"""
function read(io::Readable, ::Type{T}) where {T<:Union{BitReal,Char}}
    value = peek(io, T)
    skip(fetched(io), value isa Char ? ncodeunits(value) : type_size(T))
    return value
end
read(io::Readable, ::Type{String}) = read_text(io, typemax(Int))
read(io::Readable, count::Integer = typemax(Int)) = Array{UInt8,1}(read_text(io, Int(count)))

"`read!(io, array)` fills an array with values from a stream."
function read!(io::IO, array::AbstractArray)
    for i in eachindex(array)
        array[i] = read(io, eltype(array))
    end
    return array
end

"`readbytes!(io, bytes, n = length(bytes))` reads up to `n` bytes into a vector, which may grow, and counts them."
function readbytes!(io::IO, bytes::AbstractArray{UInt8}, count::Integer = length(bytes); all::Bool = true)
    text = read_text(io, Int(all || eof(io) ? count : min(count, bytesavailable(io))))
    bytes isa Vector{UInt8} ? bytes_write!(bytes, 1, text) : copyto!(bytes, codeunits(text))
    return ncodeunits(text)
end

"`Base.reseteof(io)` does nothing, since no stream remembers that it has reached its end."
reseteof(::IO) = nothing

"`readavailable(io)` reads the bytes that have arrived, and waits only if there are none."
readavailable(io::IO) = eof(io) ? UInt8[] : read(io, bytesavailable(io))

"`readeach(io, T)` iterates over what `read(io, T)` gives, up to the end of the stream."
readeach(io::IO, T::Type) = (read(io, T) for _ in Iterators.takewhile(_ -> !eof(io), Iterators.repeated(nothing)))

"`skipchars(test, io; linecomment)` skips the characters that pass a test, and the lines that start with `linecomment`."
function skipchars(test, io::Readable; linecomment = nothing)
    while !eof(io)
        c = peek(io, Char)
        c === linecomment ? readline(io) : test(c) ? read(io, Char) : break
    end
    return io
end

occursin(byte::UInt8, io::IOBuffer) = bytes_find(io.data, byte, io.position + 1) != 0
startswith(io::Readable, prefix::Union{AbstractString,Char}) = peek_text(io, ncodeunits(prefix)) == string(prefix)
startswith(io::Readable, set::CharacterSet) = !eof(io) && peek(io, Char) in set

function write(to::IO, from::IO)
    to === from && to isa IOBuffer && throw(ArgumentError("an IOBuffer cannot be written to itself"))
    return write(to, read(from, String))
end

# How many bytes wait up to and with the next `byte` after the first `skipped`. If there is none, all that are left.
function await_byte!(io::Readable, byte::UInt8, skipped::Int)
    buffer = fetched(io)
    while true
        at = bytes_find(buffer.data, byte, buffer.position + skipped + 1)
        at != 0 && return at - buffer.position
        skipped = bytesavailable(buffer)
        fetch_more!(io) || return skipped
    end
end

"`readuntil(io, delimiter; keep = false)` reads up to and through a delimiter, which it leaves out unless told to `keep` it."
function readuntil(io::Readable, delimiter::Union{AbstractString,Char}; keep::Bool = false)
    ending = string(delimiter)
    isempty(ending) && return ""
    buffer = fetched(io)
    size = await_bytes!(io, ncodeunits(ending) - 1)
    while (longer = await_byte!(io, codeunit(ending, ncodeunits(ending)), size)) > size
        size, stop = longer, buffer.position + longer
        if size >= ncodeunits(ending) && bytes_text(buffer.data, stop - ncodeunits(ending) + 1, stop) == ending
            text = read_text(io, size)
            return keep ? text : text_slice(text, 1, size - ncodeunits(ending))
        end
    end
    return read_text(io, size)
end
readuntil(io::IO, byte::UInt8; keep::Bool = false) = Array{UInt8,1}(readuntil(io, byte_character(byte); keep))

"""
`readline(io = stdin; keep = false)` reads a line, without its ending unless told to `keep` that.

Example:

    readline(IOBuffer("a\\nb\\n"))  # => "a"
"""
function readline(io::Readable = stdin; keep::Bool = false)
    size, buffer = await_byte!(io, 0x0a, 0), fetched(io)
    first, last = buffer.position + 1, buffer.position + size
    buffer.position = last
    if !keep && size > 0 && buffer.data[last] == 0x0a
        last -= size > 1 && buffer.data[last-1] == 0x0d ? 2 : 1
    end
    return bytes_text(buffer.data, first, last)
end

"`copyline(out, io; keep = false)` writes to `out` what `readline` reads."
copyline(out::IO, source; keep::Bool = false) = (write(out, readline(source; keep)); out)

"`copyuntil(out, io, delimiter; keep = false)` writes to `out` what `readuntil` reads."
copyuntil(out::IO, source, delimiter; keep::Bool = false) = (write(out, readuntil(source, delimiter; keep)); out)

struct EachLine{T<:IO}
    io::T
    keep::Bool
    # The stream was opened for these lines, and is closed after the last.
    owns_stream::Bool
end

EachLine(io::IO = stdin; keep::Bool = false) = EachLine(io, keep, false)

"""
`eachline(io = stdin; keep = false)` iterates over the lines of a stream or a file.

Example:

    map(length, eachline(IOBuffer("a\\nbcd\\n")))  # => [1, 3]
"""
eachline(io::IO = stdin; keep::Bool = false) = EachLine(io; keep)
eachline(path::AbstractString; keep::Bool = false) = EachLine(open(path), keep, true)

function iterate(lines::EachLine, ::Nothing = nothing)
    eof(lines.io) || return (readline(lines.io; lines.keep), nothing)
    lines.owns_stream && close(lines.io)
    return nothing
end

eltype(::Type{<:EachLine}) = String
IteratorSize(::Type{<:EachLine}) = SizeUnknown()
isdone(lines::EachLine, state...) = eof(lines.io)
last(lines::EachLine) = last(collect(lines))

"""
`readlines(io = stdin; keep = false)` is a vector of all the remaining lines.

Example:

    readlines(IOBuffer("a\\nb\\n"))  # => ["a", "b"]
"""
readlines(source = stdin; keep::Bool = false) = collect(eachline(source; keep))

"`countlines(io)` reads all the remaining lines, and counts them."
countlines(path::AbstractString; eol::AbstractChar = '\n') = open(io -> countlines(io; eol), path)
function countlines(io::IO; eol::AbstractChar = '\n')
    count = 0
    while !eof(io)
        readuntil(io, eol)
        count += 1
    end
    return count
end

"`readchomp(io)` reads all the rest, and drops one line ending."
readchomp(source) = chomp(read(source, String))
