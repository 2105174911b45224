# The overlay that the program runs under. It keeps a frame for each call, and reports each line before it runs.

using Overlays

export Stepping

"`Stepping()` is the overlay under which code stops at breakpoints. See `debug`."
struct Stepping <: SourceOverlay end

function Overlays.transform(::Stepping, ir)
    places = marks(ir)
    isempty(places) && return ir
    frame = pushfirst!(ir, hookcall(enter_frame, definition_of(ir)))

    # The loops are copied first, so that the copies report no lines.
    add_silent_loops!(ir, frame)
    for mark in places
        insertafter!(ir, mark.variable, hookcall(reach_mark, frame, mark, mark.variable))
    end
    for (v, st) in ir
        if iscall(st, Overlays.written_breakpoint)
            ir[v] = hookcall(reach_written_breakpoint, frame)
        elseif runs_primitive(st, Core.catch_exception)
            insertafter!(ir, v, hookcall(begin_catch, frame))
        elseif runs_primitive(st, Core.resume_exception) || iscall(st, rethrow)
            insert!(ir, v, hookcall(begin_rethrow, frame))
        end
    end
    for b in blocks(ir)
        isreturn(b) && push!(b, hookcall(return_from_frame, frame, returnvalue(b)))
        blockresult(b) === nothing || push!(b, hookcall(leave_frame, frame))
    end
    return ir
end

runs_primitive(st::Statement, f) = Meta.isexpr(st.expr, :primitive) && st.expr.args[1] === f

function enter_frame(::Stepping, definition::Definition)
    stack = current_stack()
    caller = stack.top
    stack.thrower = nothing
    caller === nothing || note_call!(caller.definition, caller.line, definition)
    return push_frame!(stack, definition)
end

leave_frame(::Stepping, frame::Frame) = (frame.stack.top = frame.caller; nothing)

function return_from_frame(o::Stepping, frame::Frame, result)
    leave_frame(o, frame)
    step = SESSION.step
    step !== nothing && step.frame === frame && invokelatest(step_into_caller, frame, Some{Any}(result))
    return nothing
end

function reach_mark(::Stepping, frame::Frame, mark::Mark, values::Vector{Any})
    is_entry = frame.line == 0
    frame.stack.top = frame
    frame.stack.thrower = nothing
    frame.stack.is_rethrowing = false
    frame.line = mark.line
    frame.mark = mark
    frame.values = values
    mark.starts_line || return

    poll()
    definition = warm!(frame.definition)
    if SESSION.step !== nothing || !isempty(definition.breakpoints)
        # The front end may be newer than the program. A dynamic call also keeps it out of the program's machine code.
        invokelatest(consider_stopping, frame, is_entry)
    end
    return nothing
end

reach_written_breakpoint(::Stepping, frame::Frame) = (invokelatest(stop!, Stop(:breakpoint, frame)); nothing)

function begin_catch(::Stepping, frame::Frame)
    stack = frame.stack
    thrower = unwind!(stack, frame)
    frame.caught = Throw(thrower, frame.line, frame.mark, frame.values)
    SESSION.throws === :all && !stack.is_rethrowing && invokelatest(stop_at_throw, thrower, false)
    stack.thrower = nothing
    return nothing
end

function begin_rethrow(::Stepping, frame::Frame)
    caught = frame.caught
    caught === nothing && return
    frame.stack.thrower = caught.thrower
    frame.stack.is_rethrowing = true
    frame.line = caught.line
    frame.mark = caught.mark
    frame.values = caught.values
    return nothing
end

# Pops the frames that an exception has left. The innermost still leads to the others, so it is kept and returned.
function unwind!(stack::Stack{Frame}, frame::Union{Frame,Nothing})
    stack.thrower === nothing && (stack.thrower = stack.top)
    stack.top = frame
    return stack.thrower
end

# The handler stands here and not in the method, since the optimizer does less for a loop within a `try`.
function call_with_handler(o::Stepping, f, args...; kw...)
    stack = current_stack()
    caller = stack.top
    try
        return recurse(o, f, args...; kw...)
    catch
        thrower = unwind!(stack, caller)
        # It is the first call of a task, or one from the host, so nothing of the program is left to catch this.
        caller === nothing && invokelatest(leave_program, stack, thrower)
        rethrow()
    finally
        caller === nothing && forget_stack!(stack)
    end
end
