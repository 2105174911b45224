# Running commands, and reading and writing their streams.

export run

"""
    run(command, [input, output, errors]; wait = true)

Runs a command with the script's own streams, and throws a `ProcessFailedException` if it fails. It gives the process.
With `wait = false` it returns at once, and the streams are `devnull` unless they are given, here or by `pipeline`.
"""
function run(command::AbstractCmd, streams::IO...; wait::Bool = true)
    defaults = wait ? (stdin, stdout, stderr) : (devnull, devnull, devnull)
    started = launch(command, streams..., defaults[length(streams)+1:end]...)
    return wait ? wait_for_success(started) : started
end

"""
    open([f,] command, mode = "r", other = devnull)

Starts a command, and gives a process to read from (`"r"`), to write to (`"w"`) or both (`"r+"`). `other` is for the
stream that the script doesn't use. With a function, it gives `f(process)`, and throws if the command fails.
"""
function open(command::AbstractCmd, mode::AbstractString, other::IO = devnull)
    mode in ("r", "w", "r+", "w+") ||
        throw(ArgumentError("mode must be \"r\", \"w\", \"r+\", or \"w+\", not $(repr(mode))"))
    return open(command, other; read = mode != "w", write = mode != "r")
end

function open(command::AbstractCmd, other::IO = devnull; write::Bool = false, read::Bool = !write)
    read && write && other !== devnull &&
        throw(ArgumentError("no stream can be specified for `stdio` in read-write mode"))
    input = write ? Pipe() : other
    output = read ? Pipe() : other
    try
        started = launch(command, input, output, stderr)
        write && (started.in = input.in)
        read && (started.out = output.out)
        return started
    finally
        write && close(input.out)
        read && close(output.in)
    end
end

function open(f::Function, command::AbstractCmd, args...; keywords...)
    started = open(command, args...; keywords...)
    result = try
        f(started)
    catch
        abandon(started)
        rethrow()
    end
    close(started.in)
    if !eof(started)
        abandon(started)
        throw(IOError("open(do): broken pipe (EPIPE)", UV_EPIPE))
    end
    wait_for_success(started)
    return result
end

function abandon(started::Started)
    kill(started)
    close(started.out)
    close(started.in)
    return wait(started)
end

read(command::AbstractCmd) = open(read, command)
read(command::AbstractCmd, ::Type{String}) = open(started -> read(started, String), command)
eachline(command::AbstractCmd; keep::Bool = false) = CommandLines(open(command), keep)

# The lines that a command writes. After the last, it throws if the command has failed.
struct CommandLines
    started::Started
    keep::Bool
end

function iterate(lines::CommandLines, ::Nothing = nothing)
    eof(lines.started) || return (readline(lines.started; lines.keep)::String, nothing)
    wait_for_success(lines.started)
    return nothing
end

eltype(::Type{CommandLines}) = String
IteratorSize(::Type{CommandLines}) = SizeUnknown()
