# Sending standard output and error elsewhere, and taking standard input from elsewhere.

export redirect_stdin, redirect_stdout, redirect_stderr, redirect_stdio

# Keeps what is written to it inside the engine, until `stream_captured` takes that.
struct Capture <: IO end

const Diversion = Union{StandardStream,DevNull,IOStream,PipeEndpoint,Capture}

# Where `stdout` and `stderr` lead now.
const DIVERSIONS = Diversion[stdout, stderr]

# How the kernel names a target.
target_code(stream::StandardStream) = stream.descriptor
target_code(stream::IOStream) = stream.file
target_code(stream::PipeEndpoint) = stream.handle
target_code(::DevNull) = false
target_code(::Capture) = true

function divert!(stream::StandardStream, target::Diversion)
    stream_divert!(stream.descriptor, target_code(target))
    return DIVERSIONS[stream.descriptor] = target
end

function diverting(f, stream::StandardStream, target::Union{Nothing,Diversion})
    before = DIVERSIONS[stream.descriptor]
    divert!(stream, something(target, before))
    try
        return f()
    finally
        divert!(stream, before)
    end
end

"""
`redirect_stdout([f,] target)` sends standard output to a file, a `Pipe`, `stderr` or `devnull`: while `f()` runs, or
from now on. Without a target, it gives a new `Pipe` that the output goes to.
"""
redirect_stdout(target::Diversion) = divert!(stdout, target)
redirect_stdout(f::Function, target::Diversion) = diverting(f, stdout, target)
redirect_stdout(pipe::Pipe = Pipe()) = (divert!(stdout, pipe.in); pipe)
redirect_stdout(f::Function, pipe::Pipe) = diverting(f, stdout, pipe.in)

"`redirect_stderr([f,] target)` is like `redirect_stdout`, for standard error."
redirect_stderr(target::Diversion) = divert!(stderr, target)
redirect_stderr(f::Function, target::Diversion) = diverting(f, stderr, target)
redirect_stderr(pipe::Pipe = Pipe()) = (divert!(stderr, pipe.in); pipe)
redirect_stderr(f::Function, pipe::Pipe) = diverting(f, stderr, pipe.in)

"`redirect_stdio(f; stdout, stderr)` calls `f()` with either stream or both redirected, to streams or to paths."
function redirect_stdio(f; stdout = nothing, stderr = nothing)
    if stdout isa AbstractString
        return open(io -> redirect_stdio(f; stdout = io, stderr = stderr == stdout ? io : stderr), stdout, "w")
    end
    stderr isa AbstractString && return open(io -> redirect_stdio(f; stdout, stderr = io), stderr, "w")
    return diverting(() -> diverting(f, Base.stderr, stderr), Base.stdout, stdout)
end

"`redirect_stdin([f,] stream)` takes standard input from a file or `devnull`: from now on, or while `f()` runs."
redirect_stdin(source::Union{StandardInput,IOStream,DevNull}) = (stdin.source = source === stdin ? nothing : source; source)

function redirect_stdin(f::Function, source::Union{IOStream,DevNull})
    before = stdin.source
    stdin.source = source
    try
        return f()
    finally
        stdin.source = before
    end
end
