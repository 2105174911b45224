# When the program stops, and how it goes on.

export Stop, frames

"""
Why and where the program has stopped. The `reason` is `:entry`, `:breakpoint`, `:step`, `:pause` or `:exception`, and
`frame` is the innermost frame. It may have a `breakpoint`, an `exception` that perhaps `is_uncaught`, or `Some` value
that a call has just `returned`.
"""
struct Stop
    reason::Symbol
    frame::Frame
    breakpoint::Union{Breakpoint,Nothing}
    exception::Any
    is_uncaught::Bool
    returned::Union{Some{Any},Nothing}
end

function Stop(reason::Symbol, frame::Frame;
              breakpoint = nothing, exception = nothing, is_uncaught = false, returned = nothing)
    return Stop(reason, frame, breakpoint, exception, is_uncaught, returned)
end

"`frames(stop)` lists the frames of the task that has stopped, innermost first."
frames(stop::Stop) = frames_from(stop.frame)

# The program runs until a task starts a line at most so deep, or until a frame returns.
struct Step
    reason::Symbol
    # `nothing` stands for any task.
    task::Union{Task,Nothing}
    depth::Int
    frame::Union{Frame,Nothing}
end

# It ends the program when the user quits.
struct Quit <: Exception end

Base.showerror(io::IO, ::Quit) = print(io, "the debugger has ended the program")

const ANY_DEPTH = typemax(Int)

# Stops at the next line, wherever that is.
pause!(reason::Symbol = :pause) = (SESSION.step = Step(reason, nothing, ANY_DEPTH, nothing); next_epoch!())

is_stepping_in() = SESSION.step !== nothing && SESSION.step.depth == ANY_DEPTH
is_quitting() = SESSION.step !== nothing && SESSION.step.reason === :quit

function ends_step(frame::Frame)
    step = SESSION.step
    step === nothing && return false
    (step.task === nothing || istaskdone(step.task)) && return true
    return step.task === frame.stack.task && frame.depth <= step.depth
end

function consider_stopping(frame::Frame, is_entry::Bool)
    SESSION.is_stopped && return
    # The program may catch this, so each later line throws it again.
    is_quitting() && throw(Quit())
    for breakpoint in frame.definition.breakpoints
        is_here = isempty(breakpoint.name) ? breakpoint.line == frame.line : is_entry
        is_here && condition_holds(breakpoint, frame) && return stop!(Stop(:breakpoint, frame; breakpoint))
    end
    ends_step(frame) && stop!(Stop(SESSION.step.reason, frame))
    return nothing
end

# The frame that was being stepped through has returned.
function step_into_caller(frame::Frame, returned::Some{Any})
    caller = frame.caller
    caller === nothing && return pause!(:step)
    has_locals(caller) && return stop!(Stop(:step, caller; returned))
    SESSION.step = Step(:step, frame.stack.task, caller.depth, caller)
    return nothing
end

# An exception leaves the last frame of a task.
function leave_program(stack::Stack{Frame}, thrower::Union{Frame,Nothing})
    SESSION.throws === :none || stop_at_throw(thrower, true)
    is_quitting() && stack.task === SESSION.main_task || return
    SESSION.step = nothing
    throw(Quit())
end

# It is called while the exception is being handled.
function stop_at_throw(top::Union{Frame,Nothing}, is_uncaught::Bool)
    (top === nothing || is_quitting()) && return
    (; exception, backtrace) = last(current_exceptions())
    return stop!(Stop(:exception, with_compiled_frames(top, backtrace); exception, is_uncaught))
end

function stop!(stop::Stop)
    # What the front end evaluates may give other tasks their turns.
    (SESSION.is_stopped || SESSION.on_stop === nothing || is_quitting()) && return
    SESSION.step = nothing
    SESSION.is_stopped = true
    command = try
        invokelatest(SESSION.on_stop, stop)
    finally
        SESSION.is_stopped = false
    end
    # After an uncaught exception there is nothing left to end.
    command === :quit && stop.is_uncaught && return
    SESSION.step = step_for(command, enclosing_frame(stop.frame))
    next_epoch!()
    is_quitting() && throw(Quit())
    return nothing
end

function step_for(command, frame::Frame)
    task = frame.stack.task
    command === :continue && return nothing
    command === :step_in && return Step(:step, task, ANY_DEPTH, frame)
    command === :step_over && return Step(:step, task, frame.depth, frame)
    command === :step_out && return Step(:step, task, frame.depth - 1, frame)
    command === :quit && return Step(:quit, task, ANY_DEPTH, nothing)
    throw(ArgumentError("expected :continue, :step_in, :step_over, :step_out or :quit, and got $(repr(command))"))
end
