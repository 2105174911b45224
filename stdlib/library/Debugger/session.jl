# The state of the engine's one debugger, and how a front end attaches to it.

export debug, stop_at_throws!, compile_hot_code!

mutable struct Session
    # It gets each `Stop`, and says how to go on.
    on_stop::Any
    # It is called while the program runs, for a front end that can pause it.
    poll::Any
    const breakpoints::Vector{Breakpoint}
    breakpoint_count::Int
    throws::Symbol
    compiles::Bool
    step::Union{Step,Nothing}
    is_stopped::Bool
    # Each stop and each new setting starts an epoch, in which all code is cold again.
    epoch::Int
    heat::Int
    const definitions::Dict{Tuple{Symbol,String,Int,Symbol},Definition}
    const paths::Dict{String,String}
    const stacks::IdDict{Task,Stack{Frame}}
    # The one that was last asked for.
    stack::Union{Stack{Frame},Nothing}
    main_task::Union{Task,Nothing}
    task_count::Int

    function Session()
        return new(
            nothing, nothing, [], 0, :uncaught, true, nothing, false, 1, 0,
            Dict(), Dict(), IdDict(), nothing, nothing, 1,
        )
    end
end

const SESSION = Session()

next_epoch!() = (SESSION.epoch += 1; SESSION.heat = 0; nothing)

function poll()
    SESSION.poll === nothing || invokelatest(SESSION.poll)
    return nothing
end

"""
    debug(on_stop, f; stop_on_entry = false)

Calls `f()` under the debugger, and returns its result. At each stop, `on_stop` gets a `Stop`, and returns how to go on:
`:continue`, `:step_in`, `:step_over`, `:step_out`, or `:quit`, which ends the call with `nothing`.
"""
function debug(on_stop, f; stop_on_entry::Bool = false)
    SESSION.is_stopped && error("the program is stopped in the debugger already")
    outer = (SESSION.on_stop, SESSION.poll, SESSION.main_task)
    attach!(on_stop; poll = SESSION.poll, stop_on_entry)
    top = current_stack().top
    try
        return @with Stepping() f()
    catch exception
        exception isa Quit || is_quitting() || rethrow()
        return nothing
    finally
        current_stack().top = top
        SESSION.step = nothing
        SESSION.on_stop, SESSION.poll, SESSION.main_task = outer
    end
end

function attach!(on_stop; poll = nothing, stop_on_entry::Bool = false)
    SESSION.on_stop = on_stop
    SESSION.poll = poll
    SESSION.main_task = current_task()
    SESSION.step = nothing
    stop_on_entry && stop_on_entry!()
    return next_epoch!()
end

stop_on_entry!() = pause!(:entry)

function detach!()
    empty!(SESSION.breakpoints)
    return attach!(nothing)
end

# The host has run a script under `Stepping`. An uncaught exception comes with a name, a file and a line for each frame.
# Says whether the user has ended the script.
function end_script!(exception = nothing, places = nothing)
    stack = current_stack()
    thrower = unwind!(stack, nothing)
    # In the REPL, a mistake gets its report and no more.
    if places !== nothing && SESSION.throws !== :none && thrower !== nothing && !isinteractive()
        backtrace = [(; func = Symbol(name), file, line) for (name, file, line) in places]
        stop!(Stop(:exception, with_compiled_frames(thrower, backtrace); exception, is_uncaught = true))
    end
    SESSION.is_stopped = false
    forget_stack!(stack)
    has_quit = is_quitting()
    (has_quit || isinteractive()) && (SESSION.step = nothing)
    return has_quit
end

"`stop_at_throws!(which)` stops at `:all` exceptions, at the `:uncaught` ones (the default), or at `:none`."
function stop_at_throws!(which::Symbol)
    which in (:all, :uncaught, :none) || throw(ArgumentError("expected all, uncaught or none, and got $which"))
    SESSION.throws = which
    return next_epoch!()
end

"`compile_hot_code!(false)` makes all code keep its frames and variables, however slow that is."
compile_hot_code!(compiles::Bool) = (SESSION.compiles = compiles; next_epoch!())
