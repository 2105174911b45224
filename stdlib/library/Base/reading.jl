# Reading streams. Each keeps the bytes that it has fetched in an `IOBuffer`.

export stdin, read, peek, eof, readline, readlines, eachline, readuntil, readchomp, countlines

struct StandardInput <: IO
    fetched::IOBuffer
end

"The standard input of the program."
const stdin = StandardInput(IOBuffer(; append = true))

const Readable = Union{IOBuffer,StandardInput,IOStream}

fetched(io::IOBuffer) = io.readable ? io : throw(ArgumentError("the IOBuffer is not readable"))
fetched(io::Union{StandardInput,IOStream}) = io.fetched

# Says whether there were more bytes.
fetch_more!(::IOBuffer) = false
function fetch_more!(io::Union{StandardInput,IOStream})
    buffer = io.fetched
    array_delete!(buffer.data, 1, buffer.position)
    buffer.position = 0
    return emit(buffer, io isa IOStream ? file_read(io.file) : stdin_read()) > 0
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
peek(io::Readable, ::Type{Char}) = peek_text(io, clamp(leading_ones(peek(io)), 1, 4))[1]

"`read(io, T)` reads a number, a `Char`, or all the rest as a `String`. `read(io, n)` reads up to `n` bytes."
function read(io::Readable, ::Type{T}) where {T<:Union{BitReal,Char}}
    value = peek(io, T)
    skip(fetched(io), value isa Char ? ncodeunits(value) : type_size(T))
    return value
end
read(io::Readable, ::Type{String}) = read_text(io, typemax(Int))
read(io::Readable, count::Integer = typemax(Int)) = IOBuffer(read_text(io, Int(count))).data

"`readuntil(io, delimiter; keep = false)` reads up to and through a delimiter, which it leaves out unless told to `keep` it."
function readuntil(io::Readable, delimiter::Union{AbstractString,Char}; keep::Bool = false)
    ending = string(delimiter)
    isempty(ending) && return ""
    buffer, size, last_byte = fetched(io), 0, codeunit(ending, ncodeunits(ending))
    while size < bytesavailable(buffer) || fetch_more!(io)
        size += 1
        stop = buffer.position + size
        if buffer.data[stop] == last_byte && size >= ncodeunits(ending) &&
           bytes_text(buffer.data, stop - ncodeunits(ending) + 1, stop) == ending
            text = read_text(io, size)
            return keep ? text : text_slice(text, 1, size - ncodeunits(ending))
        end
    end
    return read_text(io, size)
end

"`readline(io = stdin; keep = false)` reads a line, without its ending unless told to `keep` that."
function readline(io::IO = stdin; keep::Bool = false)
    line = readuntil(io, '\n'; keep = true)
    return keep ? line : String(chomp(line))
end

struct EachLine{T<:IO}
    io::T
    keep::Bool
    # The stream was opened for these lines, and is closed after the last.
    owns_stream::Bool
end

"`eachline(io = stdin; keep = false)` iterates over the lines of a stream or a file."
eachline(io::IO = stdin; keep::Bool = false) = EachLine(io, keep, false)
eachline(path::AbstractString; keep::Bool = false) = EachLine(open(path), keep, true)

function iterate(lines::EachLine, ::Nothing = nothing)
    eof(lines.io) || return (readline(lines.io; lines.keep), nothing)
    lines.owns_stream && close(lines.io)
    return nothing
end

eltype(::Type{<:EachLine}) = String
IteratorSize(::Type{<:EachLine}) = SizeUnknown()
isempty(lines::EachLine) = eof(lines.io)

"`readlines(io = stdin; keep = false)` is a vector of all the remaining lines."
readlines(source = stdin; keep::Bool = false) = collect(eachline(source; keep))

"`countlines(io)` reads all the remaining lines, and counts them."
countlines(source) = count(Returns(true), eachline(source))

"`readchomp(io)` reads all the rest, and drops one line ending."
readchomp(source) = chomp(read(source, String))
