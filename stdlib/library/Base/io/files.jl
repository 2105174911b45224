# Reading and writing files.

export IOStream, SystemError, open

"An open file."
mutable struct IOStream <: IO
    const file::Handle
    const path::String
    # The file's own cursor is ahead of the stream's by the bytes that wait here.
    const fetched::IOBuffer
    const writable::Bool
    is_open::Bool
    mark::Int
end

"The operating system refused what `prefix` describes."
struct SystemError <: Exception
    prefix::String
    errnum::Int
    reason::String
end

SystemError(prefix::AbstractString, errnum::Integer = 0) = SystemError(prefix, errnum, "error $errnum")

showerror(io::IO, e::SystemError) = print(io, "SystemError: ", e.prefix, ": ", e.reason)

"""
    open([f,] path, mode = "r")

Opens a file to read (`"r"`), to write anew (`"w"`) or to append (`"a"`). A `+` after the letter allows both reading and
writing. With a function, it gives `f(stream)` and closes the file afterwards.
"""
function open(path::AbstractString, mode::AbstractString)
    mode in ("r", "r+", "w", "w+", "a", "a+") || throw(ArgumentError("invalid open mode: $mode"))
    letter, both = mode[1], endswith(mode, '+')
    return open(path; read = both || letter == 'r', write = both || letter != 'r', create = letter != 'r',
                truncate = letter == 'w', append = letter == 'a')
end

function open(path::AbstractString; read = nothing, write = nothing, create = nothing, truncate = nothing,
              append::Bool = false)
    writes = something(write, append || truncate === true)
    overwrites = writes && read !== true && !append
    creates = something(create, overwrites || append || truncate === true)
    file = open_handle(String(path), something(read, !writes), writes, creates, something(truncate, overwrites), append)
    return IOStream(file, path, IOBuffer(; append = true), writes, true, -1)
end

# The system's `EMFILE`. The engine's own limit gives it too.
const TOO_MANY_OPEN_FILES = 24

function open_handle(path::String, read::Bool, write::Bool, create::Bool, truncate::Bool, append::Bool)
    try
        return file_open(path, read, write, create, truncate, append)
    catch exception
        exception isa SystemError && exception.errnum == TOO_MANY_OPEN_FILES || rethrow()
    end
    # Streams that were dropped unclosed keep their files open until they are collected.
    collect_garbage(true)
    return file_open(path, read, write, create, truncate, append)
end

function open(f::Function, args...; keywords...)
    io = open(args...; keywords...)
    try
        return f(io)
    finally
        close(io)
    end
end

function emit(io::IOStream, x::Plain)
    io.writable || throw(ArgumentError("the file $(repr(io.path)) is not open for writing"))
    bytesavailable(io) > 0 && seek(io, position(io))
    return file_write(io.file, x)
end

write_byte(io::IOStream, byte::UInt8) = emit(io, byte_character(byte))
flush(io::IOStream) = file_flush(io.file)
close(io::IOStream) = (io.is_open = false; take!(io.fetched); file_close(io.file))
isopen(io::IOStream) = io.is_open
isreadable(io::IOStream) = io.is_open
iswritable(io::IOStream) = io.writable
bytesavailable(io::IOStream) = bytesavailable(io.fetched)
position(io::IOStream) = file_seek(io.file, 0, 1) - bytesavailable(io)
seek(io::IOStream, offset::Integer) = (take!(io.fetched); file_seek(io.file, Int(offset), 0); io)
seekend(io::IOStream) = seek(io, file_seek(io.file, 0, 2))
show(io::IO, stream::IOStream) = print(io, "IOStream(<file ", stream.path, ">)")

read(path::AbstractString, args...) = open(io -> read(io, args...), path)
readline(path::AbstractString; keep::Bool = false) = open(io -> readline(io; keep), path)
readuntil(path::AbstractString, delimiter; keep::Bool = false) = open(io -> readuntil(io, delimiter; keep), path)
read!(path::AbstractString, array::AbstractArray) = open(io -> read!(io, array), path)
write(path::AbstractString, x, others...) = open(io -> write(io, x, others...), path, "w")
