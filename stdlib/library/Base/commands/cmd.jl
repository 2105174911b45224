# Descriptions of what to run: commands, their settings, and pipelines of them.

export Cmd, ignorestatus, detach, setenv, addenv, pipeline

"The supertype of commands and of pipelines of them."
abstract type AbstractCmd end

"""
    Cmd(words::Vector{String})
    Cmd(command; ignorestatus, detach, env, dir)

A program with its arguments, which is mostly written in backticks. The keywords give a copy with other settings.
"""
struct Cmd <: AbstractCmd
    exec::Vector{String}
    ignorestatus::Bool
    detach::Bool
    # Each is `name=value`. With `nothing`, the program gets `ENV`.
    env::Union{Vector{String},Nothing}
    dir::String
end

Cmd(words::AbstractVector{<:AbstractString}) = Cmd(words, false, false, nothing, "")

function Cmd(command::Cmd; ignorestatus::Bool = command.ignorestatus, detach::Bool = command.detach, env = command.env,
             dir::AbstractString = command.dir, windows_hide::Bool = false)
    return Cmd(command.exec, ignorestatus, detach, env === nothing ? nothing : String[assignment(v) for v in env], dir)
end

assignment(text::AbstractString) = text
assignment((name, value)::Pair) = string(name, '=', value)

# On Windows a name may start with the sign.
function variable_of(assignment::String)
    at = isempty(assignment) ? nothing : findnext('=', assignment, nextind(assignment, 1))
    return at === nothing ? assignment => "" : assignment[1:prevind(assignment, at)] => assignment[at+1:end]
end

variables_of(command::Cmd) = command.env === nothing ? copy(ENV) : Dict{String,String}(map(variable_of, command.env))

settings(command::Cmd) = (command.exec, command.ignorestatus, command.detach, command.env, command.dir)
==(a::Cmd, b::Cmd) = settings(a) == settings(b)
hash(command::Cmd, seed::UInt) = hash(settings(command), seed)

iterate(command::Cmd, state...) = iterate(command.exec, state...)
length(command::Cmd) = length(command.exec)
eltype(::Type{Cmd}) = String
getindex(command::Cmd, index) = command.exec[index]
firstindex(::Cmd) = 1
lastindex(command::Cmd) = length(command)
keys(command::Cmd) = keys(command.exec)

function show(io::IO, command::Cmd)
    literal = '`' * replace(shell_escape(command; special = SHELL_SPECIALS), '`' => "\\`") * '`'
    command.env === nothing && isempty(command.dir) && return print(io, literal)
    variables = command.env === nothing ? "" : ',' * repr(command.env)
    return print(io, "setenv(", literal, variables, isempty(command.dir) ? "" : "; dir=" * repr(command.dir), ')')
end

"`Base.julia_cmd()` is the command for the `fourtrack` program that runs this script."
julia_cmd() = Cmd([interpreter_path()])

"`detach(command)` is a command that runs in a process group of its own, and that nothing but `kill` ends."
detach(command::Cmd) = Cmd(command; detach = true)

"`setenv(command, variables; dir)` is a command that gets just those: a dictionary, pairs or `\"A=1\"` texts."
setenv(command::Cmd, env; dir::AbstractString = command.dir) = Cmd(command; env, dir)
setenv(command::Cmd, env::Pair, more::Pair...; dir::AbstractString = command.dir) =
    Cmd(command; env = (env, more...), dir)
setenv(command::Cmd; dir::AbstractString = command.dir) = Cmd(command; dir)

"""
`addenv(command, variables; inherit = true)` is a command that gets those variables too. A value of `nothing` unsets
one. If the command had none of its own, it starts from `ENV`, unless told not to `inherit`.
"""
function addenv(command::Cmd, env; inherit::Bool = true)
    variables = command.env === nothing && !inherit ? Dict{String,String}() : variables_of(command)
    for entry in env
        name, value = entry isa AbstractString ? variable_of(String(entry)) : entry
        value === nothing ? delete!(variables, string(name)) : variables[string(name)] = string(value)
    end
    return setenv(command, variables)
end
addenv(command::Cmd, env::Pair...; inherit::Bool = true) = addenv(command, env; inherit)

# The standard output of `a` is the input of `b`.
struct OrCmds <: AbstractCmd
    a::AbstractCmd
    b::AbstractCmd
end

# The standard error of `a` is the input of `b`.
struct ErrOrCmds <: AbstractCmd
    a::AbstractCmd
    b::AbstractCmd
end

# Both run at once, with the same streams.
struct AndCmds <: AbstractCmd
    a::AbstractCmd
    b::AbstractCmd
end

struct FileRedirect
    filename::String
    append::Bool
end

struct CmdRedirect <: AbstractCmd
    cmd::AbstractCmd
    handle::Union{IO,FileRedirect}
    # The descriptor of the stream that is redirected.
    stream_no::Int
end

(&)(a::AbstractCmd, b::AbstractCmd) = AndCmds(a, b)

show(io::IO, both::AndCmds) = print(io, both.a, " & ", both.b)
show(io::IO, piped::OrCmds) = print(io, "pipeline(", piped.a, ", stdout=", piped.b, ')')
show(io::IO, piped::ErrOrCmds) = print(io, "pipeline(", piped.a, ", stderr=", piped.b, ')')

function show(io::IO, redirect::CmdRedirect)
    stream = ("stdin<", "stdout>", "stderr>")[redirect.stream_no+1]
    return print(io, "pipeline(", redirect.cmd, ", ", stream, redirect.handle, ')')
end

"`ignorestatus(command)` is a command whose exit code throws nothing."
ignorestatus(command::Cmd) = Cmd(command; ignorestatus = true)
ignorestatus(both::Union{OrCmds,ErrOrCmds,AndCmds}) = typeof(both)(ignorestatus(both.a), ignorestatus(both.b))
ignorestatus(redirect::CmdRedirect) = CmdRedirect(ignorestatus(redirect.cmd), redirect.handle, redirect.stream_no)

"""
    pipeline(from, to, more...)
    pipeline(command; stdin, stdout, stderr, append = false)

Connects the streams of a command to other commands, to streams such as an `IOBuffer` or `devnull`, or to files by
their paths. With `append`, those files are not emptied first.
"""
function pipeline(command::AbstractCmd; stdin = nothing, stdout = nothing, stderr = nothing, append::Bool = false)
    append && stdout === stderr === nothing &&
        throw(ArgumentError("append set to true, but no output redirections specified"))
    return redirected(redirected(redirected(command, stdin, 0, false), stdout, 1, append), stderr, 2, append)
end
pipeline(from::AbstractCmd, to) = pipeline(from; stdout = to)
pipeline(from::Union{IO,AbstractString}, to::AbstractCmd) = pipeline(to; stdin = from)
pipeline(first, second, third, more...) = pipeline(pipeline(first, second), third, more...)

redirected(command::AbstractCmd, ::Nothing, ::Int, ::Bool) = command
redirected(command::AbstractCmd, io::IO, descriptor::Int, ::Bool) = CmdRedirect(command, io, descriptor)
redirected(command::AbstractCmd, path::AbstractString, descriptor::Int, append::Bool) =
    CmdRedirect(command, FileRedirect(path, append), descriptor)
redirected(command::AbstractCmd, other::AbstractCmd, descriptor::Int, ::Bool) =
    descriptor == 0 ? OrCmds(other, command) : descriptor == 1 ? OrCmds(command, other) : ErrOrCmds(command, other)
