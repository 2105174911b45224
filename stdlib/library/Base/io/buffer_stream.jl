# A stream in memory between tasks.

"`Base.BufferStream()` is a stream that reads what was written to it. A reader waits for more until it is closed."
struct BufferStream <: IO
    buffer::IOBuffer
    changed::Condition
end

BufferStream() = BufferStream(PipeBuffer(), Condition())

function emit(io::BufferStream, x::Plain)
    isopen(io) || throw(IOError("the BufferStream is closed"))
    bytesavailable(io) == 0 && take!(io.buffer)
    count = emit(io.buffer, x)
    notify(io.changed)
    return count
end

write_byte(io::BufferStream, byte::UInt8) = emit(io, byte_character(byte))

function eof(io::BufferStream)
    while eof(io.buffer) && isopen(io)
        wait(io.changed)
    end
    return eof(io.buffer)
end

read(io::BufferStream, ::Type{UInt8}) = eof(io) ? throw(EOFError()) : read(io.buffer, UInt8)
peek(io::BufferStream, ::Type{UInt8} = UInt8) = eof(io) ? throw(EOFError()) : peek(io.buffer)
bytesavailable(io::BufferStream) = bytesavailable(io.buffer)
isreadable(io::BufferStream) = isopen(io) || bytesavailable(io) > 0
iswritable(io::BufferStream) = isopen(io)
isopen(io::BufferStream) = iswritable(io.buffer)
closewrite(io::BufferStream) = close(io)

function close(io::BufferStream)
    closewrite(io.buffer)
    notify(io.changed)
    return nothing
end

function show(io::IO, stream::BufferStream)
    print(io, "BufferStream(bytes waiting=", bytesavailable(stream), ", isopen=", isopen(stream), ')')
end
