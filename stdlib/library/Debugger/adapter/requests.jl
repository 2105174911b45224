# The Debug Adapter Protocol: its requests and events. The host carries the messages, and numbers those that are sent.

import JSON

const Message = AbstractDict{String}

mutable struct Adapter
    # `receive(waits)` is the next message, or `nothing`. If it has waited for that, the client has gone.
    const receive::Any
    const send::Any
    # A host that runs its own scripts takes `attach`, and the command line takes `launch`.
    const launches::Bool
    first_line::Int
    first_column::Int
    settings::Union{Message,Nothing}
    is_configured::Bool
    is_connected::Bool
    # The client wants the program to end.
    terminates::Bool
    stop::Union{Stop,Nothing}
    # How the program is to go on from the stop.
    command::Union{Symbol,Nothing}
    # The frames and the values that the client knows by their numbers, until the program goes on.
    const references::Vector{Any}
    # The texts of the scripts that are no files.
    const sources::Vector{String}
end

Adapter(receive, send, launches::Bool) =
    Adapter(receive, send, launches, 1, 1, nothing, false, true, false, nothing, nothing, [], [])

# Answers requests until the client has set its breakpoints, or has gone.
function attach_adapter!(receive, send, launches::Bool)
    adapter = Adapter(receive, send, launches)
    stop_at_throws!(:uncaught)
    serve!(() -> adapter.is_configured && adapter.settings !== nothing || adapter.terminates, adapter)
    adapter.is_connected && !adapter.terminates || return adapter
    is_set(name) = get(adapter.settings, name, false) === true
    is_set("noDebug") && detach!()
    attach!(is_set("noDebug") ? nothing : adapter; poll = () -> poll!(adapter), stop_on_entry = is_set("stopOnEntry"))
    return adapter
end

function (adapter::Adapter)(stop::Stop)
    flush(stdout)
    adapter.stop = stop
    adapter.command = nothing
    send_event(adapter, "stopped", stop_details(stop))
    serve!(() -> adapter.command !== nothing, adapter)
    adapter.stop = nothing
    empty!(adapter.references)
    return something(adapter.command, :continue)
end

function stop_details(stop::Stop)
    details = (; reason = String(stop.reason), threadId = stop.frame.stack.number, allThreadsStopped = true)
    stop.reason === :exception && return (; details..., text = error_text(stop.exception))
    stop.breakpoint === nothing && return details
    reason = isempty(stop.breakpoint.name) ? "breakpoint" : "function breakpoint"
    return (; details..., reason, hitBreakpointIds = [stop.breakpoint.number])
end

# The program has ended. The client may still ask something before it disconnects.
function finish!(adapter::Adapter, status::Int)
    flush(stdout)
    detach!()
    send_event(adapter, "exited", (; exitCode = status))
    send_event(adapter, "terminated", (;))
    adapter.launches && serve!(() -> false, adapter)
    return nothing
end

function serve!(is_done, adapter::Adapter)
    while adapter.is_connected && !is_done()
        text = adapter.receive(true)
        text isa String ? invokelatest(answer, adapter, text) : disconnect!(adapter, adapter.launches)
    end
end

# Answers the requests that have come while the program runs.
function poll!(adapter::Adapter)
    while adapter.is_connected && !SESSION.is_stopped
        text = adapter.receive(false)
        text isa String ? invokelatest(answer, adapter, text) : break
    end
end

function disconnect!(adapter::Adapter, terminates::Bool)
    adapter.is_connected = false
    detach!()
    terminates && terminate!(adapter)
    return nothing
end

terminate!(adapter::Adapter) = (adapter.terminates = true; adapter.command = :quit; pause!(:quit))

# A program's strings may hold any bytes, and a message may not.
encoded(message::NamedTuple) = JSON.json(with_valid_text(message))

with_valid_text(x) = x
with_valid_text(parts::Union{NamedTuple,Vector}) = map(with_valid_text, parts)
with_valid_text(text::AbstractString) = map(c -> isvalid(c) ? c : '\ufffd', text)

send_event(adapter::Adapter, event::String, body) = adapter.send(encoded((; type = "event", event, body)))

function answer(adapter::Adapter, text::String)
    request = try
        JSON.parse(text)
    catch
        nothing
    end
    if !(request isa Message && get(request, "command", nothing) isa String && get(request, "seq", nothing) isa Integer)
        output = "The adapter ignores a message that is no request: $(repr(first(text, 80)))\n"
        return send_event(adapter, "output", (; category = "console", output))
    end
    command = request["command"]
    head = (; type = "response", request_seq = request["seq"], command)
    response = try
        arguments = something(get(request, "arguments", nothing), Dict{String,Any}())
        arguments isa Message || error("the arguments must be an object")
        haskey(REQUESTS, command) || error("the request `$command` is not supported")
        encoded((; head..., success = true, body = REQUESTS[command](adapter, arguments)))
    catch exception
        encoded((; head..., success = false, message = invokelatest(error_text, exception), body = (;)))
    end
    adapter.send(response)
    command == "initialize" && send_event(adapter, "initialized", (;))
    return nothing
end

function argument(arguments, name::String, T::Type, default = missing)
    arguments isa Message || error("expected an object that has `$name`")
    value = something(get(arguments, name, nothing), Some(default))
    value === missing && error("`$name` is missing")
    return value isa T || value === default ? value : error("`$name` can't be $(JSON.json(value))")
end

function initialize(adapter::Adapter, arguments::Message)
    adapter.first_line = argument(arguments, "linesStartAt1", Bool, true)
    adapter.first_column = argument(arguments, "columnsStartAt1", Bool, true)
    return (;
        supportsConfigurationDoneRequest = true,
        supportsConditionalBreakpoints = true,
        supportsFunctionBreakpoints = true,
        supportsEvaluateForHovers = true,
        supportsExceptionInfoRequest = true,
        supportsTerminateRequest = true,
        exceptionBreakpointFilters = [
            (filter = "all", label = "All exceptions", default = false),
            (filter = "uncaught", label = "Uncaught exceptions", default = true),
        ],
    )
end

function launch(adapter::Adapter, arguments::Message)
    adapter.launches || return attach(adapter, arguments)
    adapter.settings === nothing || error("a program has been launched already")
    program = argument(arguments, "program", String)
    all(word -> word isa String, argument(arguments, "args", Vector, [])) || error("`args` must be strings")
    folder = argument(arguments, "cwd", String, nothing)
    folder === nothing || cd(folder)
    isfile(program) || error("there is no file $program")
    # Standard input carries the protocol.
    redirect_stdin(devnull)
    return take_settings!(adapter, arguments)
end

function attach(adapter::Adapter, arguments::Message)
    adapter.launches && error("there is no running program to attach to; use `launch`")
    return take_settings!(adapter, arguments)
end

function take_settings!(adapter::Adapter, arguments::Message)
    compile_hot_code!(argument(arguments, "compile", Bool, true))
    adapter.settings = arguments
    return (;)
end

# The file and the arguments of the `launch` request, unless the client has changed its mind.
function launched_program(adapter::Adapter)
    adapter.terminates && return nothing
    return (adapter.settings["program"], Vector{String}(argument(adapter.settings, "args", Vector, [])))
end

function set_breakpoints(adapter::Adapter, arguments::Message)
    source = argument(arguments, "source", Message)
    file = @something argument(source, "path", String, nothing) argument(source, "name", String)
    wanted = @something argument(arguments, "breakpoints", Vector, nothing) begin
        [Dict("line" => line) for line in argument(arguments, "lines", Vector, [])]
    end
    return replace_breakpoints(adapter, old -> old.file == canonical_path(file), wanted) do request, condition
        breakpoint!(file, argument(request, "line", Int) + 1 - adapter.first_line; condition)
    end
end

function set_function_breakpoints(adapter::Adapter, arguments::Message)
    wanted = argument(arguments, "breakpoints", Vector)
    return replace_breakpoints(adapter, old -> !isempty(old.name), wanted) do request, condition
        breakpoint!(argument(request, "name", String); condition)
    end
end

function replace_breakpoints(set, adapter::Adapter, is_replaced, wanted::Vector)
    foreach(remove!, filter(is_replaced, breakpoints()))
    results = map(wanted) do request
        try
            breakpoint_details(adapter, set(request, argument(request, "condition", String, nothing)))
        catch exception
            (; verified = false, message = error_text(exception))
        end
    end
    return (; breakpoints = results)
end

function breakpoint_details(adapter::Adapter, breakpoint::Breakpoint)
    details = (; id = breakpoint.number, verified = breakpoint.is_verified)
    isempty(breakpoint.name) || return details
    line = breakpoint.line - 1 + adapter.first_line
    return breakpoint.is_verified ? (; details..., line) : (; details..., line, message = "No statement is known here.")
end

function set_exception_breakpoints(::Adapter, arguments::Message)
    filters = argument(arguments, "filters", Vector)
    stop_at_throws!("all" in filters ? :all : "uncaught" in filters ? :uncaught : :none)
    return (; breakpoints = [(; verified = filter in ("all", "uncaught")) for filter in filters])
end

current_stop(adapter::Adapter) = @something adapter.stop error("the program is not stopped")

function resume!(adapter::Adapter, command::Symbol)
    current_stop(adapter)
    adapter.command = command
    return (; allThreadsContinued = true)
end

function exception_info(adapter::Adapter, ::Message)
    stop = current_stop(adapter)
    stop.reason === :exception || error("the program has not stopped at an exception")
    breakMode = stop.is_uncaught ? "unhandled" : "always"
    return (; exceptionId = string(typeof(stop.exception)), description = error_text(stop.exception), breakMode)
end

function pause(adapter::Adapter, ::Message)
    adapter.stop === nothing && SESSION.on_stop === adapter && !is_quitting() && pause!()
    return (;)
end

function disconnect(adapter::Adapter, arguments::Message)
    disconnect!(adapter, adapter.launches || argument(arguments, "terminateDebuggee", Bool, false))
    return (;)
end

const REQUESTS = Dict{String,Any}(
    "initialize" => initialize,
    "launch" => launch,
    "attach" => attach,
    "setBreakpoints" => set_breakpoints,
    "setFunctionBreakpoints" => set_function_breakpoints,
    "setExceptionBreakpoints" => set_exception_breakpoints,
    "configurationDone" => (adapter, _) -> (adapter.is_configured = true; (;)),
    "continue" => (adapter, _) -> resume!(adapter, :continue),
    "next" => (adapter, _) -> resume!(adapter, :step_over),
    "stepIn" => (adapter, _) -> resume!(adapter, :step_in),
    "stepOut" => (adapter, _) -> resume!(adapter, :step_out),
    "pause" => pause,
    "threads" => threads,
    "stackTrace" => stack_trace,
    "source" => source_content,
    "scopes" => scopes,
    "variables" => variables,
    "evaluate" => evaluate_expression,
    "exceptionInfo" => exception_info,
    "terminate" => (adapter, _) -> (terminate!(adapter); (;)),
    "disconnect" => disconnect,
)
