# Starting the processes of a command, with their streams connected.

struct Launch
    processes::Vector{Process}
    copiers::Vector{Task}
    # The streams that only the children need, which are closed once those have started.
    lent::Vector{IO}
    # The pipe that leads to each stream of the script. Output and errors that share one stay in order.
    outlets::IdDict{IO,Handle}
end

function launch(command::AbstractCmd, input::IO, output::IO, errors::IO)
    launched = Launch(Process[], Task[], IO[], IdDict{IO,Handle}())
    try
        start!(launched, command, IO[input, output, errors])
    catch
        kill(launched.processes)
        rethrow()
    finally
        foreach(close, launched.lent)
    end
    processes = launched.processes
    return length(processes) == 1 ? processes[1] : ProcessChain(processes, devnull, devnull, devnull)
end

with_stream(streams::Vector{IO}, descriptor::Int, stream::IO) = setindex!(copy(streams), stream, descriptor + 1)

lend!(launched::Launch, io::IO) = (push!(launched.lent, io); io)

function start!(launched::Launch, both::AndCmds, streams::Vector{IO})
    start!(launched, both.a, streams)
    return start!(launched, both.b, streams)
end

function start!(launched::Launch, piped::Union{OrCmds,ErrOrCmds}, streams::Vector{IO})
    pipe = lend!(launched, Pipe())
    start!(launched, piped.a, with_stream(streams, piped isa OrCmds ? 1 : 2, pipe))
    return start!(launched, piped.b, with_stream(streams, 0, pipe))
end

function start!(launched::Launch, redirect::CmdRedirect, streams::Vector{IO})
    target = redirect.handle
    stream = target isa FileRedirect ? open_for!(launched, target, redirect.stream_no) : target
    return start!(launched, redirect.cmd, with_stream(streams, redirect.stream_no, stream))
end

function open_for!(launched::Launch, file::FileRedirect, descriptor::Int)
    descriptor == 0 && return lend!(launched, open_for_child(file.filename, "r"))
    # Output and errors that go to one file must share its cursor, or each would overwrite the other.
    at = findfirst(io -> io isa IOStream && iswritable(io) && io.path == file.filename, launched.lent)
    return at === nothing ? lend!(launched, open_for_child(file.filename, file.append ? "a" : "w")) : launched.lent[at]
end

function open_for_child(path::String, mode::String)
    try
        return open(path, mode)
    catch exception
        exception isa SystemError || rethrow()
        throw(IOError("$(exception.prefix): $(exception.reason)", -exception.errnum))
    end
end

function start!(launched::Launch, command::Cmd, streams::Vector{IO})
    variables = String[]
    for (name, value) in variables_of(command)
        push!(variables, name, value)
    end
    input = child_input!(launched, bare_stream(streams[1]))
    output = child_output!(launched, bare_stream(streams[2]))
    errors = child_output!(launched, bare_stream(streams[3]))
    call = call_for_new_task().number
    child = child_spawn(command.exec, variables, command.dir, input, output, errors, call, command.detach)
    child isa Handle || throw(IOError("could not spawn $command: $(child[1])", child[2]))
    push!(launched.processes, Process(command, child, devnull, devnull, devnull, launched.copiers))
    return nothing
end

# The file's own cursor is ahead of the stream's if bytes have been fetched.
shared_file(io::IOStream) = (bytesavailable(io) > 0 && seek(io, position(io)); io.file)

# These give what `child_spawn` takes for a stream. One that a child can't use itself is copied by a task.
child_input!(::Launch, ::DevNull) = nothing
child_input!(::Launch, io::IOStream) = shared_file(io)
child_input!(::Launch, io::PipeEndpoint) = io.handle
child_input!(launched::Launch, io::AbstractPipe) = child_input!(launched, pipe_reader(io))
child_input!(launched::Launch, io::StandardInput) = io.source === nothing ? 0 : child_input!(launched, io.source)

function child_input!(launched::Launch, source::IO)
    pipe = Pipe()
    schedule(Task(() -> feed(pipe.in, source)))
    return lend!(launched, pipe.out).handle
end

function feed(pipe::PipeEndpoint, source::IO)
    try
        copy_stream(pipe, source)
    catch exception
        # A child need not read all its input.
        exception isa IOError && exception.code == UV_EPIPE || rethrow()
    finally
        close(pipe)
    end
end

child_output!(::Launch, ::DevNull) = nothing
child_output!(::Launch, io::IOStream) = shared_file(io)
child_output!(::Launch, io::PipeEndpoint) = (flush(io); io.handle)
child_output!(launched::Launch, io::AbstractPipe) = child_output!(launched, pipe_writer(io))
child_output!(launched::Launch, sink::IO) = outlet!(launched, sink)

function child_output!(launched::Launch, io::StandardStream)
    target = DIVERSIONS[io.descriptor]
    target isa Union{IOStream,DevNull,PipeEndpoint} && return child_output!(launched, target)
    return target isa StandardStream && stream_is_native(target.descriptor) ? target.descriptor : outlet!(launched, io)
end

function outlet!(launched::Launch, sink::IO)
    return get!(launched.outlets, sink) do
        pipe = Pipe()
        push!(launched.copiers, schedule(Task(() -> drain(pipe.out, sink))))
        lend!(launched, pipe.in).handle
    end
end

function drain(pipe::PipeEndpoint, sink::IO)
    try
        copy_stream(sink, pipe)
    finally
        close(pipe)
    end
end

function copy_stream(sink::IO, source::IO)
    while !eof(source)
        write(sink, String(readavailable(source)))
    end
end
