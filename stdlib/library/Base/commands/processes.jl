# Programs that have been started: their state, waiting for them, and ending them.

export process_running, process_exited, success, kill, ProcessFailedException

const SIGHUP = 1
const SIGINT = 2
const SIGQUIT = 3
const SIGKILL = 9
const SIGPIPE = 13
const SIGTERM = 15

"A program that has been started. Once it has ended, it has an `exitcode` and a `termsignal`, which may be 0."
mutable struct Process <: AbstractPipe
    const cmd::Cmd
    const handle::Handle
    in::IO
    out::IO
    err::IO
    # The tasks that copy its output to streams of the script.
    const copiers::Vector{Task}
end

"The processes of a pipeline."
mutable struct ProcessChain <: AbstractPipe
    const processes::Vector{Process}
    in::IO
    out::IO
    err::IO
end

const Started = Union{Process,ProcessChain}

processes_of(process::Process) = [process]
processes_of(chain::ProcessChain) = chain.processes
processes_of(processes::AbstractVector{Process}) = processes

status_of(process::Process) = child_status(getfield(process, :handle))::Union{Nothing,Tuple{Int,Int}}

@inline function getproperty(process::Process, name::Symbol)
    name === :exitcode && return something(status_of(process), (typemin(Int), 0))[1]
    name === :termsignal && return something(status_of(process), (0, typemin(Int32)))[2] % Int32
    return getfield(process, name)
end

propertynames(::Process, ::Bool = false) = (:cmd, :in, :out, :err, :exitcode, :termsignal)

pipe_reader(started::Started) = started.out
pipe_writer(started::Started) = started.in

# A process is ended with the call from the host that waits for it.
function adopt(started::Started)
    for process in processes_of(started)
        child_adopt(process.handle, call_for_new_task().number)
    end
end

fetch_more!(started::Started) = (adopt(started); fetch_more!(started.out)::Bool)

"`process_running(process)` says whether a process, or any of a pipeline, has not ended yet."
process_running(process::Process) = status_of(process) === nothing
process_running(several::Union{ProcessChain,AbstractVector{Process}}) = any(process_running, processes_of(several))

"`process_exited(process)` says whether a process, or each of a pipeline, has ended."
process_exited(started::Union{Started,AbstractVector{Process}}) = !process_running(started)

"`Base.process_signaled(process)` says whether a signal has ended a process."
process_signaled(process::Process) = process.termsignal > 0

function getpid(process::Process)
    process_running(process) || throw(IOError("getpid: no such process (ESRCH)"))
    return child_id(process.handle) % Int32
end

function wait(started::Started)
    adopt(started)
    for process in processes_of(started)
        poll_for(() -> status_of(process))
        foreach(wait, process.copiers)
    end
end

"`kill(process, signal = Base.SIGTERM)` sends a signal to a process or a pipeline, unless it has ended."
kill(started::Union{Started,AbstractVector{Process}}, signal::Integer = SIGTERM) =
    foreach(process -> child_signal(process.handle, Int(signal)), processes_of(started))

"`success(command)` runs a command without its output, or waits for a process. It says whether the exit code was 0."
success(started::Started) = (wait(started); all(process -> status_of(process) == (0, 0), processes_of(started)))
success(processes::AbstractVector{Process}) = all(map(success, processes))
success(command::AbstractCmd) = success(launch(command, devnull, devnull, devnull))

"The processes in `procs` have ended with an exit code other than 0, or by a signal."
struct ProcessFailedException <: Exception
    procs::Vector{Process}
end

ProcessFailedException(process::Process) = ProcessFailedException([process])

function showerror(io::IO, failure::ProcessFailedException)
    is_single = length(failure.procs) == 1
    print(io, is_single ? "failed process: " : "failed processes:\n")
    for process in failure.procs
        println(io, is_single ? "" : "  ", process, " [", process.exitcode, ']')
    end
end

function wait_for_success(started::Started)
    wait(started)
    failed = filter(process -> !process.cmd.ignorestatus && status_of(process) != (0, 0), processes_of(started))
    return isempty(failed) ? started : throw(ProcessFailedException(failed))
end

function show(io::IO, process::Process)
    print(io, "Process(", process.cmd, ", ")
    process_running(process) && return print(io, "ProcessRunning)")
    process_signaled(process) && return print(io, "ProcessSignaled(", process.termsignal, "))")
    return print(io, "ProcessExited(", process.exitcode, "))")
end
