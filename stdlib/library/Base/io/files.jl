# Reading and writing files.

export IOStream, SystemError, open

"An open file."
mutable struct IOStream <: IO
    const file::Handle
    const path::String
    # The file's own cursor is ahead of the stream's by the bytes that wait here.
    const fetched::IOBuffer
    const readable::Bool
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

Example:

    path = tempname(); open(io -> print(io, "saved"), path, "w")
    open(readline, path)  # => "saved"
    rm(path)
"""
function open(path::AbstractString, mode::AbstractString)
    mode in ("r", "r+", "w", "w+", "a", "a+") || throw(ArgumentError("invalid open mode: $mode"))
    letter, both = mode[1], endswith(mode, '+')
    return open(path; read = both || letter == 'r', write = both || letter != 'r', create = letter != 'r',
                truncate = letter == 'w', append = letter == 'a')
end

function open(path::AbstractString; read = nothing, write = nothing, create = nothing, truncate = nothing,
              append::Bool = false)
    reads, writes, truncates = access_flags(read, write, truncate, append)
    creates = something(create, writes && read !== true || append || truncate === true)
    # The kernel creates only the files that it opens for writing.
    creates && !writes && !ispath(path) && close(open(path, "a"))
    file = open_handle(file_open, String(path), reads, writes, creates && writes, truncates, append)
    return IOStream(file, path, reads, writes)
end

# Whether a stream is read, written and emptied first, if the keywords that are `nothing` follow from the others.
function access_flags(read::Union{Bool,Nothing}, write::Union{Bool,Nothing}, truncate::Union{Bool,Nothing}, append::Bool)
    writes = something(write, append || truncate === true)
    return (something(read, !writes), writes, something(truncate, writes && read !== true && !append))
end

function IOStream(file::Handle, path::AbstractString, readable::Bool, writable::Bool)
    return IOStream(file, path, IOBuffer(; append = true), readable, writable, true, -1)
end

# Throws if the path is taken, so that nobody can have prepared the file.
create_file(path::String, permissions::Integer) = IOStream(open_handle(file_create, path, Int(permissions)), path, true, true)

# The system's `EMFILE`. The engine's own limit gives it too.
const TOO_MANY_OPEN_FILES = 24

function open_handle(kernel, args...)
    try
        return kernel(args...)
    catch exception
        exception isa SystemError && exception.errnum == TOO_MANY_OPEN_FILES || rethrow()
    end
    # Streams that were dropped unclosed keep their files open until they are collected.
    collect_garbage(true)
    return kernel(args...)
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
flush(io::IOStream) = io.is_open ? file_flush(io.file) : nothing
close(io::IOStream) = (io.is_open = false; take!(io.fetched); file_close(io.file))
isopen(io::IOStream) = io.is_open
isreadable(io::IOStream) = io.is_open && io.readable
iswritable(io::IOStream) = io.writable
bytesavailable(io::IOStream) = bytesavailable(io.fetched)
position(io::IOStream) = file_seek(io.file, 0, 1) - bytesavailable(io)
seek(io::IOStream, offset::Integer) = (take!(io.fetched); file_seek(io.file, Int(offset), 0); io)
seekend(io::IOStream) = seek(io, file_seek(io.file, 0, 2))
filesize(io::IOStream) = file_size(io.file)
truncate(io::IOStream, size::Integer) = (seek(io, position(io)); file_resize(io.file, Int(size)); io)
show(io::IO, stream::IOStream) = print(io, "IOStream(<file ", stream.path, ">)")

read(path::AbstractString, args...) = open(io -> read(io, args...), path)
readline(path::AbstractString; keep::Bool = false) = open(io -> readline(io; keep), path)
readuntil(path::AbstractString, delimiter; keep::Bool = false) = open(io -> readuntil(io, delimiter; keep), path)
read!(path::AbstractString, array::AbstractArray) = open(io -> read!(io, array), path)
write(path::AbstractString, x, others...) = open(io -> write(io, x, others...), path, "w")
