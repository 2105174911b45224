# Pipes to and from other programs.

export Pipe

const SHORTEST_POLL = 5e-5
const LONGEST_POLL = 5e-3

# Calls `attempt()` until it gives something. The pauses grow with the wait, so they add at most an eighth to it.
function poll_for(attempt)
    start = seconds_on_clock()
    while (result = attempt()) === nothing
        sleep(clamp((seconds_on_clock() - start) / 8, SHORTEST_POLL, LONGEST_POLL))
    end
    return result
end

"One end of a pipe."
mutable struct PipeEndpoint <: IO
    const handle::Handle
    const fetched::IOBuffer
    const is_writer::Bool
    is_open::Bool
end

PipeEndpoint(handle::Handle, is_writer::Bool) = PipeEndpoint(handle, IOBuffer(; append = true), is_writer, true)

fetched(io::PipeEndpoint) = io.fetched
bytesavailable(io::PipeEndpoint) = bytesavailable(io.fetched)
isopen(io::PipeEndpoint) = io.is_open
isreadable(io::PipeEndpoint) = !io.is_writer && (io.is_open || bytesavailable(io) > 0)
iswritable(io::PipeEndpoint) = io.is_writer && io.is_open
show(io::IO, pipe::PipeEndpoint) = print(io, "Base.PipeEndpoint(", pipe.is_open ? "open" : "closed", ')')

function fetch_more!(io::PipeEndpoint)
    # Another task may close it meanwhile.
    has_more = refill!(io.fetched, poll_for(() -> io.is_open ? pipe_read(io.handle) : "")::String)
    has_more || close(io)
    return has_more
end

function emit(io::PipeEndpoint, x::Plain)
    text = x isa String ? x : text_concat(x)
    count = pipe_write(io.handle, text, 0)
    while count < ncodeunits(text)
        count += write_when_possible(io, text, count)
    end
    return count
end

write_when_possible(io::PipeEndpoint, text::String, offset::Int) =
    poll_for(() -> (count = pipe_write(io.handle, text, offset); count > 0 ? count : nothing))::Int

write_byte(io::PipeEndpoint, byte::UInt8) = emit(io, byte_character(byte))
write(io::PipeEndpoint, bytes::Vector{UInt8}) = emit(io, bytes_text(bytes, 1, length(bytes)))

function flush(io::PipeEndpoint)
    iswritable(io) && poll_for(() -> pipe_is_drained(io.handle) ? true : nothing)
    return nothing
end

function close(io::PipeEndpoint)
    flush(io)
    io.is_open = false
    return pipe_close(io.handle)
end

closewrite(io::PipeEndpoint) = io.is_writer ? close(io) : nothing

"The supertype of streams that read from their `Base.pipe_reader(io)` and write to their `Base.pipe_writer(io)`."
abstract type AbstractPipe <: IO end

fetched(io::AbstractPipe) = fetched(pipe_reader(io))::IOBuffer
fetch_more!(io::AbstractPipe) = fetch_more!(pipe_reader(io))::Bool
bytesavailable(io::AbstractPipe) = bytesavailable(pipe_reader(io))
emit(io::AbstractPipe, x::Plain) = emit(pipe_writer(io), x)::Int
write_byte(io::AbstractPipe, byte::UInt8) = write(pipe_writer(io), byte)
write(io::AbstractPipe, bytes::Vector{UInt8}) = write(pipe_writer(io), bytes)
flush(io::AbstractPipe) = flush(pipe_writer(io))
isreadable(io::AbstractPipe) = isreadable(pipe_reader(io))
iswritable(io::AbstractPipe) = iswritable(pipe_writer(io))
isopen(io::AbstractPipe) = isopen(pipe_writer(io)) || isopen(pipe_reader(io))
closewrite(io::AbstractPipe) = close(pipe_writer(io))
close(io::AbstractPipe) = (close(pipe_writer(io)); close(pipe_reader(io)))

"""
`Pipe()` can be given to `pipeline` as a stream of a command. What is written to its `in` is read from its `out`.
Close its `in` once the command has started, or a reader never comes to the end.
"""
struct Pipe <: AbstractPipe
    in::PipeEndpoint
    out::PipeEndpoint
end

function Pipe()
    reader, writer = pipe_open()::Tuple{Handle,Handle}
    return Pipe(PipeEndpoint(writer, true), PipeEndpoint(reader, false))
end

pipe_reader(pipe::Pipe) = pipe.out
pipe_writer(pipe::Pipe) = pipe.in
iterate(pipe::Pipe, state::Int = 1) = iterate((pipe.out, pipe.in), state)
show(io::IO, pipe::Pipe) = print(io, "Pipe(", pipe.in, " => ", pipe.out, ')')

"`Base.link_pipe!(pipe)` gives the pipe. Here its ends are connected from the start."
link_pipe!(pipe::Pipe; reader_supports_async::Bool = false, writer_supports_async::Bool = false) = pipe
