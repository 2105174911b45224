# What the debugger knows about each method, top-level statement and `@with` body that has run.

# Some lines of a definition, and whether they could run compiled when that was last asked.
mutable struct Region
    const lines::UnitRange{Int}
    epoch::Int
    may_compile::Bool
end

Region(lines::UnitRange{Int}) = Region(lines, 0, false)

# It is a function since `intercept_call` answers with it.
mutable struct Definition <: Function
    const name::Symbol
    const file::String
    # One of `:method`, `:top_level` and `:block`.
    const kind::Symbol
    home::Module
    code::Union{IR,Nothing}
    whole::Region
    # For each line, the definitions that it has been seen to call.
    const callees::Dict{Int,Vector{Definition}}
    # The next two fields hold for this epoch of the session.
    epoch::Int
    heat::Int
    breakpoints::Vector{Breakpoint}
    # In this epoch, its calls go to compiled code.
    compiled_epoch::Int
    # Some compiled code calls it without a way to stop in it.
    is_unguarded::Bool
end

function Definition(name::Symbol, file::String, kind::Symbol = :method)
    callees = Dict{Int,Vector{Definition}}()
    return Definition(name, file, kind, Main, nothing, Region(1:0), callees, 0, 0, Breakpoint[], 0, false)
end

function definition_of(ir::IR)
    name, file, lines = nameof(ir), sourcefile(ir), sourcelines(ir)
    if istoplevel(ir)
        definition = Definition(name, file, :top_level)
    else
        kind = isblock(ir) ? :block : :method
        definition = get!(() -> Definition(name, file, kind), SESSION.definitions, (name, file, first(lines), kind))
    end
    if definition.whole.lines != lines || definition.home !== parentmodule(ir)
        definition.home = parentmodule(ir)
        definition.whole = Region(lines)
        definition.code = nothing
        definition.epoch = 0
    end
    # Of the methods for optional arguments, the one that takes most has the body.
    if definition.code === nothing || length(arguments(ir)) >= length(arguments(definition.code))
        definition.code = copy(ir)
    end
    return definition
end

# Counts a line or a call.
function warm!(definition::Definition)
    definition.epoch == SESSION.epoch || start_epoch!(definition)
    definition.heat += 1
    SESSION.heat += 1
    return definition
end

@noinline function start_epoch!(definition::Definition)
    definition.epoch = SESSION.epoch
    definition.heat = 0
    if !isempty(SESSION.breakpoints) || !isempty(definition.breakpoints)
        definition.breakpoints = invokelatest(breakpoints_in, definition, definition.whole.lines)
    end
    return nothing
end

function note_call!(caller::Definition, line::Int, callee::Definition)
    # Each `eval` makes top-level code anew, so those would pile up.
    callee.kind === :top_level && return
    seen = get!(() -> Definition[], caller.callees, line)
    any(other -> other === callee, seen) || push!(seen, callee)
    return nothing
end

# The definitions that these lines have called, and the methods of the program's functions that they name.
function callees_in(definition::Definition, lines::UnitRange{Int})
    found = Definition[]
    for (line, seen) in definition.callees
        line in lines && append!(found, seen)
    end
    named = Function[]
    for (_, st) in something(definition.code, IR())
        st.line in lines && add_functions!(named, st.expr)
    end
    for f in unique(objectid, named), ir in code_lowered(f)
        push!(found, definition_of(ir))
    end
    return found
end

function add_functions!(found::Vector{Function}, code)
    if Meta.isexpr(code, :global)
        value = isdefined(code.args...) ? getglobal(code.args...) : nothing
        value isa Function && add_functions!(found, value)
    elseif code isa Expr
        foreach(operand -> add_functions!(found, operand), code.args)
    elseif code isa Function && !islibrary(parentmodule(typeof(code)))
        push!(found, code)
    end
    return nothing
end
