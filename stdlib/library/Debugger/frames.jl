# The stack of each task, as the overlay `Stepping` keeps it.

export Frame, locals

# What a frame was at when it caught an exception, and the frame that had thrown.
struct Throw{F}
    thrower::F
    line::Int
    mark::Union{Mark,Nothing}
    values::Vector{Any}
end

mutable struct Stack{F}
    const task::Task
    # The task that has attached the debugger has the number 1.
    const number::Int
    top::Union{F,Nothing}
    # While an exception travels: the frame that has thrown it, and whether it has been caught before.
    thrower::Union{F,Nothing}
    is_rethrowing::Bool
end

"""
A running call, or a running top-level statement. It is at a `line` of `sourcefile(frame)`, in `nameof(frame)`.
See `locals` and `evaluate`.
"""
mutable struct Frame
    const definition::Definition
    const stack::Stack{Frame}
    const caller::Union{Frame,Nothing}
    # The body of a `@with` is as deep as the code around it.
    const depth::Int
    line::Int
    # There is no mark while the frame runs compiled code.
    mark::Union{Mark,Nothing}
    values::Vector{Any}
    caught::Union{Throw{Frame},Nothing}
end

const NO_VALUES = Any[]

function Frame(definition::Definition, stack::Stack{Frame}, caller::Union{Frame,Nothing}, line::Int = 0)
    depth = caller === nothing ? 1 : caller.depth + (definition.kind !== :block)
    return Frame(definition, stack, caller, depth, line, nothing, NO_VALUES, nothing)
end

push_frame!(stack::Stack{Frame}, definition::Definition) = stack.top = Frame(definition, stack, stack.top)

function current_stack()
    task = current_task()
    stack = SESSION.stack
    stack !== nothing && stack.task === task && return stack
    return SESSION.stack = get!(SESSION.stacks, task) do
        Stack{Frame}(task, task === SESSION.main_task ? 1 : SESSION.task_count += 1, nothing, nothing, false)
    end
end

function forget_stack!(stack::Stack{Frame})
    delete!(SESSION.stacks, stack.task)
    return SESSION.stack = nothing
end

Base.nameof(frame::Frame) = frame.definition.name
Base.parentmodule(frame::Frame) = frame.definition.home
Overlays.sourcefile(frame::Frame) = frame.definition.file
Overlays.sourcetext(frame::Frame) = frame.definition.code === nothing ? "" : sourcetext(frame.definition.code)

function Base.show(io::IO, frame::Frame)
    print(io, display_name(frame))
    frame.line > 0 && print(io, " at ", basename(sourcefile(frame)), ':', frame.line)
    return nothing
end

display_name(frame::Frame) = startswith(String(nameof(frame)), '#') ? "anonymous function" : String(nameof(frame))

is_block(frame::Frame) = frame.caller !== nothing && frame.caller.depth == frame.depth

# The frame of the method or the top-level statement that a `@with` body stands in.
function enclosing_frame(frame::Frame)
    while is_block(frame)
        frame = frame.caller
    end
    return frame
end

# The frames from this one outward. The body of a `@with` stands for the code around it too.
function frames_from(frame::Union{Frame,Nothing})
    found = Frame[]
    while frame !== nothing
        push!(found, frame)
        frame = enclosing_frame(frame).caller
    end
    return found
end

# Compiled code keeps no variables.
has_locals(frame::Frame) = frame.mark !== nothing

"`locals(frame)` has a pair `name => value` for each local variable that is in scope and assigned."
function locals(frame::Frame)
    has_locals(frame) || return Pair{Symbol,Any}[]
    own = marked_values(frame.mark, frame.values)
    is_block(frame) || return own
    return append!(filter(outer -> !(outer.first in frame.mark.names), locals(frame.caller)), own)
end

# Adds the frames that an exception has left in compiled code, and corrects the line of the first that is known.
function with_compiled_frames(top::Frame, backtrace)
    is_top(left) = left.func === nameof(top) && String(left.file) == sourcefile(top)
    position = findfirst(is_top, backtrace)
    position === nothing && return top
    top.line = backtrace[position].line
    for left in reverse(backtrace[1:position-1])
        top = Frame(Definition(left.func, String(left.file)), top.stack, top, left.line)
    end
    return top
end
