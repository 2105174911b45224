# Asking the person at the terminal.

"The type of the standard streams that are a terminal, as in `stdin isa Base.TTY`."
const TTY = Union{StandardStream{true},StandardInput{true}}

"""
`Base.prompt([input, output,] message; default = "")` asks for a line. It gives the `default` for an empty one, and
`nothing` at the end of the input.
"""
function prompt(input::IO, output::IO, message::AbstractString; default::AbstractString = "")
    print(output, message, isempty(default) ? "" : " [$default]", ": ")
    line = readline(input; keep = true)
    isempty(line) && return nothing
    answer = chomp(line)
    return isempty(answer) ? default : answer
end
prompt(message::AbstractString; default::AbstractString = "") = prompt(stdin, stdout, message; default)

"`Base.SecretBuffer([text])` is a stream in memory that doesn't show what it holds. `Base.shred!` overwrites that."
struct SecretBuffer <: AbstractPipe
    buffer::IOBuffer
end

SecretBuffer() = SecretBuffer(IOBuffer())
SecretBuffer(text::AbstractString) = SecretBuffer(IOBuffer(Vector{UInt8}(text); read = true, write = true))

pipe_reader(secret::SecretBuffer) = secret.buffer
pipe_writer(secret::SecretBuffer) = secret.buffer
position(secret::SecretBuffer) = position(secret.buffer)
seek(secret::SecretBuffer, offset::Integer) = (seek(secret.buffer, offset); secret)
seekend(secret::SecretBuffer) = (seekend(secret.buffer); secret)
isempty(secret::SecretBuffer) = isempty(secret.buffer.data)
==(a::SecretBuffer, b::SecretBuffer) = a.buffer.data == b.buffer.data && position(a) == position(b)
hash(::SecretBuffer, seed::UInt) = hash(SecretBuffer, seed)
show(io::IO, ::SecretBuffer) = print(io, "SecretBuffer(\"*******\")")
write(io::IO, secret::SecretBuffer) = write(io, secret.buffer.data)

"`Base.shred!([f,] secret)` overwrites and empties a `SecretBuffer`, after `f(secret)`. Copies of its text may remain."
function shred!(secret::SecretBuffer)
    fill!(secret.buffer.data, 0x00)
    truncate(secret.buffer, 0)
    return secret
end

function shred!(f::Function, secret::SecretBuffer)
    try
        return f(secret)
    finally
        shred!(secret)
    end
end

"`Base.getpass(message; with_suffix = true)` asks for a line that the terminal hides, and gives a `SecretBuffer`."
function getpass(message::AbstractString; with_suffix::Bool = true)
    print(message, with_suffix ? ": " : "")
    if stdin isa TTY && stdin.source === nothing && bytesavailable(stdin) == 0
        typed = stdin_read_hidden()
        endswith(typed, '\x03') && throw(InterruptException())
        return SecretBuffer(chomp(typed))
    end
    return SecretBuffer(readline())
end
