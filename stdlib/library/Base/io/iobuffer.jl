# Streams in memory.

export IOBuffer, take!, position, seek, seekstart, seekend, skip, truncate, bytesavailable, isreadable, iswritable
export PipeBuffer, isreadonly, mark, unmark, ismarked, reset, closewrite

"""
`IOBuffer()` collects what is written to it, until `take!` takes that. `IOBuffer(text)` is a stream that reads the text.

Example:

    io = IOBuffer(); print(io, "a", 1)
    String(take!(io))  # => "a1"
"""
mutable struct IOBuffer <: IO
    data::Array{UInt8,1}
    # How many bytes lie before the cursor.
    position::Int
    readable::Bool
    writable::Bool
    seekable::Bool
    # Writing goes to the end, and leaves the cursor alone.
    append::Bool
    # The position that `reset` goes back to, or -1.
    mark::Int
    # What would make it hold more bytes is dropped.
    maxsize::Int
end

function IOBuffer(; read::Bool = true, write::Bool = true, append::Bool = false, truncate::Bool = true,
                  maxsize::Integer = typemax(Int), sizehint::Integer = 0)
    maxsize < 0 && throw(ArgumentError("`maxsize` must not be negative"))
    return new_struct(IOBuffer, array_new(Array{UInt8,1}, 0), 0, read, write, true, append, -1, Int(maxsize))
end
function IOBuffer(bytes::Array{UInt8,1}; read = nothing, write = nothing, append::Bool = false, truncate = nothing,
                  maxsize::Integer = typemax(Int), sizehint::Integer = 0)
    length(bytes) <= maxsize || throw(ArgumentError("the bytes exceed `maxsize`"))
    reads, writes, truncates = access_flags(read, write, truncate, append)
    return IOBuffer(truncates ? empty!(bytes) : bytes, 0, reads, writes, true, append, -1, maxsize)
end
function IOBuffer(bytes::AbstractArray{UInt8,1}; options...)
    io = IOBuffer(collect(bytes); options...)
    # What is written would reach only the copy.
    io.writable && throw(ArgumentError("a writable IOBuffer needs a `Vector{UInt8}`, not a $(typeof(bytes))"))
    return io
end
IOBuffer(text::AbstractString) = IOBuffer(Array{UInt8,1}(text))

"`PipeBuffer()` is an `IOBuffer` that is written at its end and read from its start."
function PipeBuffer(bytes::Array{UInt8,1} = UInt8[]; maxsize::Integer = typemax(Int))
    io = IOBuffer(bytes; read = true, append = true, maxsize)
    io.seekable = false
    return io
end

function copy(io::IOBuffer)
    return IOBuffer(copy(io.data), io.position, io.readable, io.writable, io.seekable, io.append, io.mark, io.maxsize)
end

function show(io::IO, buffer::IOBuffer)
    (; readable, writable, seekable, append, maxsize, mark) = buffer
    print(io, "IOBuffer(data=UInt8[...], readable=$readable, writable=$writable, seekable=$seekable, append=$append, ")
    print(io, "size=", length(buffer.data), ", maxsize=", maxsize == typemax(Int) ? "Inf" : maxsize)
    print(io, ", ptr=", buffer.position + 1, ", mark=", mark, ')')
end

@primitive function emit(io::IOBuffer, x::Plain)
    io.writable || throw(ArgumentError("the IOBuffer is not writable"))
    io.maxsize == typemax(Int) || return emit_fitting(io, text_concat(x))
    io.append && return bytes_write!(io.data, array_length(io.data) + 1, x)
    count = bytes_write!(io.data, io.position + 1, x)
    setfield!(io, :position, io.position + count)
    return count
end

@noinline function emit_fitting(io::IOBuffer, text::String)
    room = io.maxsize - (io.append ? bytesavailable(io) : io.position)
    part = text_slice(text, 1, min(room, ncodeunits(text)))
    count = bytes_write!(io.data, (io.append ? length(io.data) : io.position) + 1, part)
    io.append || (io.position += count)
    return count
end

# Compiled code appends a byte without a call.
@primitive function write_byte(io::IOBuffer, byte::UInt8)
    is_at_end = io.writable && !io.append && io.position == array_length(io.data) && io.position < io.maxsize
    is_at_end || return emit(io, text_concat(byte_character(byte)))
    array_push!(io.data, byte)
    io.position += 1
    return 1
end
@primitive emit(io::IOBuffer, c::Char) = isascii(c) ? write_byte(io, wrap_int(UInt8, c)) : emit(io, text_concat(c))

"""
`take!(io)` gives all the bytes of an `IOBuffer`, and empties it if it is writable.

Example:

    take!(Channel(c -> put!(c, 7)))  # => 7
"""
function take!(io::IOBuffer)
    io.writable || return copy(io.data)
    bytes = io.append ? io.data[io.position+1:end] : io.data
    io.data, io.position = UInt8[], 0
    return bytes
end

function take_string!(io::IOBuffer)
    setfield!(io, :position, 0)
    return String(io.data)
end

"`position(io)` is the number of bytes before the cursor of a stream."
position(io::IOBuffer) = io.position

"`seek(io, n)` puts the cursor after `n` bytes."
function seek(io::IOBuffer, offset::Integer)
    io.seekable || ismarked(io) && offset == io.mark || throw(ArgumentError("the IOBuffer is not seekable"))
    io.position = clamp(offset, 0, length(io.data))
    return io
end

"`seekstart(io)` puts the cursor at the start."
seekstart(io::IO) = seek(io, 0)

"`seekend(io)` puts the cursor at the end."
seekend(io::IOBuffer) = skip(io, bytesavailable(io))

"`skip(io, n)` moves the cursor by `n` bytes."
skip(io::IO, count::Integer) = seek(io, position(io) + count)
function skip(io::IOBuffer, count::Integer)
    count < 0 && return seek(io, io.position + count)
    io.position += min(count, bytesavailable(io))
    return io
end

"`truncate(io, n)` cuts a buffer or a file to `n` bytes, or fills it up with zeros."
function truncate(io::IOBuffer, size::Integer)
    io.writable || throw(ArgumentError("the IOBuffer is not writable"))
    io.seekable || throw(ArgumentError("the IOBuffer is not seekable"))
    size <= io.maxsize || throw(ArgumentError("the size exceeds the IOBuffer's `maxsize`"))
    resize!(io.data, size)
    io.mark < size || unmark(io)
    return seek(io, io.position)
end

"`bytesavailable(io)` is the number of bytes that can be read without waiting."
bytesavailable(io::IOBuffer) = length(io.data) - io.position

"`isreadable(io)` says whether a stream can be read."
isreadable(io::IOBuffer) = io.readable

"`iswritable(io)` says whether a stream can be written."
iswritable(io::IOBuffer) = io.writable

"`isreadonly(io)` says whether a stream can be read and not written."
isreadonly(io::IO) = isreadable(io) && !iswritable(io)

"`mark(io)` notes the position of a buffer or a file for `reset`, and gives it."
mark(io::Union{IOBuffer,IOStream}) = io.mark = position(io)

"`ismarked(io)` says whether a stream has a mark."
ismarked(io::Union{IOBuffer,IOStream}) = io.mark >= 0

"`unmark(io)` removes the mark, and says whether there was one."
function unmark(io::Union{IOBuffer,IOStream})
    was_marked, io.mark = ismarked(io), -1
    return was_marked
end

"`reset(io)` goes back to the mark, removes it, and gives the position."
function reset(io::Union{IOBuffer,IOStream})
    ismarked(io) || throw(ArgumentError("the stream is not marked"))
    seek(io, io.mark)
    unmark(io)
    return position(io)
end

isopen(io::IOBuffer) = io.readable || io.writable || io.seekable

"`closewrite(io)` ends the writing to a stream. What it holds can still be read."
closewrite(io::IOBuffer) = (io.writable = false; nothing)

function close(io::IOBuffer)
    io.data, io.position, io.mark = UInt8[], 0, -1
    io.readable = io.writable = io.seekable = false
    return nothing
end
