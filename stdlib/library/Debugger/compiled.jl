# Lets hot code run at full speed, as long as it leads to no breakpoint.
#
# Code starts under `Stepping`. A method that has become hot is called under `Compiled`, which leaves it as it is.
# A call that is running already can't change its overlay, so each of its loops has a silent copy that reports no lines.

import Overlays: Block

# A definition is hot after so many lines and calls of its own, which is before the JIT would compile it with its hooks.
const HOT = 1000
# But none is before the program has run so many in all. So short runs keep all their frames and variables.
const WARM_UP = 10_000

# A silent loop comes back about this often, to see whether it should pause.
const NANOSECONDS_OF_SILENCE = 10_000_000

struct Compiled <: SourceOverlay end

# Stands on the stack for the calls that compiled code has made.
const COMPILED_CODE = Definition(Symbol("compiled code"), "")

function called_definition(call::Type, kind::Symbol)
    found = kind === :program ? IR[] : code_lowered(call)
    return isempty(found) ? nothing : definition_of(found[1])
end

Overlays.intercept_call(::Stepping, call, kind) = called_definition(call, kind)

function (definition::Definition)(o::Stepping, f, args...; kw...)
    definition.compiled_epoch == SESSION.epoch && return recurse(Compiled(), f, args...; kw...)
    return call_stepping(o, definition, f, args...; kw...)
end

@noinline function call_stepping(o::Stepping, definition::Definition, f, args...; kw...)
    may_compile(warm!(definition), definition.whole) && (definition.compiled_epoch = SESSION.epoch)
    return call_with_handler(o, f, args...; kw...)
end

# Compiled code may reach a breakpoint in a way that nobody has foreseen, so those methods go back under `Stepping`.
function Overlays.intercept_call(::Compiled, call, kind)
    definition = called_definition(call, kind)
    definition === nothing && return nothing
    has_breakpoint(definition, definition.whole.lines) && return definition
    definition.is_unguarded = true
    return nothing
end

@noinline function (definition::Definition)(::Compiled, f, args...; kw...)
    definition.compiled_epoch == SESSION.epoch && return recurse(Compiled(), f, args...; kw...)
    stack = current_stack()
    gap = push_frame!(stack, COMPILED_CODE)
    try
        return call_stepping(Stepping(), definition, f, args...; kw...)
    finally
        stack.top = gap.caller
        gap.caller === nothing && forget_stack!(stack)
    end
end

is_hot(definition::Definition) = definition.heat >= HOT && SESSION.heat >= WARM_UP

function may_compile(definition::Definition, region::Region)
    is_hot(definition) || return false
    if region.epoch != SESSION.epoch
        region.epoch = SESSION.epoch
        region.may_compile = invokelatest(is_safe_to_compile, definition, region.lines)
    end
    return region.may_compile
end

function is_safe_to_compile(definition::Definition, lines::UnitRange{Int})
    SESSION.compiles && SESSION.throws !== :all && !is_stepping_in() || return false
    isempty(SESSION.breakpoints) && !Overlays.has_written_breakpoints() && return true
    is_exposed(other) = other.is_unguarded && !isempty(breakpoints_in(other, other.whole.lines))
    return !any(is_exposed, values(SESSION.definitions)) && !leads_to_breakpoint(definition, lines)
end

function leads_to_breakpoint(definition::Definition, lines::UnitRange{Int})
    has_breakpoint(definition, lines) && return true
    waiting = callees_in(definition, lines)
    visited = Base.IdSet{Definition}()
    while !isempty(waiting)
        callee = pop!(waiting)
        callee in visited && continue
        push!(visited, callee)
        has_breakpoint(callee, callee.whole.lines) && return true
        append!(waiting, callees_in(callee, callee.whole.lines))
    end
    return false
end

mutable struct SilentLoop
    const region::Region
    # How many turns it was last given, and when.
    turns::Int
    start::UInt64
end

function add_silent_loops!(ir::IR, frame::Variable)
    found = loops(ir)
    copies = [copyblocks!(ir, loop.blocks)[1] for loop in found]
    for (loop, silent_header) in zip(found, copies)
        lines = [mark.line for b in loop.blocks for mark in marks(b)]
        isempty(lines) && continue
        connect_loops!(ir, loop.header, silent_header, frame, SilentLoop(Region(minimum(lines):maximum(lines)), 0, 0))
    end
end

# The loop asks before each turn how many its silent copy may take. The copy counts them down, and then comes back.
function connect_loops!(ir::IR, header::Block, silent_header::Block, frame::Variable, loop::SilentLoop)
    counter = slot!(ir)
    for b in (header, silent_header)
        splitblock!(ir, pushfirst!(b, nothing))
    end
    turns = push!(header, hookcall(silent_turns, frame, loop))
    push!(header, Expr(:store, counter, turns))
    branch!(header, silent_header, arguments(header)...; unless = Expr(:primitive, ===, turns, 0))

    left = push!(silent_header, Expr(:load, counter))
    push!(silent_header, Expr(:store, counter, Expr(:quiet, -, left, 1)))
    branch!(silent_header, header, arguments(silent_header)...; unless = Expr(:primitive, !==, left, 0))
    return nothing
end

function silent_turns(::Stepping, frame::Frame, loop::SilentLoop)
    # A breakpoint on a function needs its first line.
    is_hot(frame.definition) && frame.line > 0 || return 0
    poll()
    may_compile(warm!(frame.definition), loop.region) && !ends_step(frame) || return 0
    now = time_ns()
    if has_locals(frame) || loop.turns == 0
        loop.turns = 1
    else
        loop.turns = now - loop.start < NANOSECONDS_OF_SILENCE ? min(2 * loop.turns, 1 << 30) : cld(loop.turns, 2)
    end
    loop.start = now
    frame.stack.top = frame
    frame.line = first(loop.region.lines)
    frame.mark = nothing
    return loop.turns
end
