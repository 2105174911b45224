# Breakpoints at lines and at the starts of functions, with their conditions.

export Breakpoint, breakpoint!, breakpoints, remove!

"""
A place to stop at: the `line` of a `file`, or else the first line of each function of this `name`.
It `is_verified` unless the line is known to have no statement, or the file is unknown so far.
"""
mutable struct Breakpoint
    const number::Int
    const file::String
    line::Int
    const name::String
    const condition::Union{String,Nothing}
    is_verified::Bool
    # The condition as a function, for each module and list of variables that it has met.
    const tests::Dict{Tuple{Module,Vector{Symbol}},Any}
    has_warned::Bool
end

"""
    breakpoint!(file, line; condition = nothing)
    breakpoint!(f; condition = nothing)

Sets a breakpoint, and returns it. A line without a statement stands for the next that has one. `f` is a function or its
name. The `condition` is the text of an expression, which can use the variables there.
"""
function breakpoint!(file::AbstractString, line::Integer; condition::Union{AbstractString,Nothing} = nothing)
    path = canonical_path(String(file))
    text = known_text(path)
    lines = text === nothing ? Int[] : statement_lines(text)
    position = searchsortedfirst(lines, line)
    is_verified = line > 0 && position <= length(lines)
    return add_breakpoint!(path, is_verified ? lines[position] : Int(line), "", condition, is_verified)
end

breakpoint!(f::Union{Function,Type}; options...) = breakpoint!(nameof(f); options...)

function breakpoint!(name::Union{Symbol,AbstractString}; condition::Union{AbstractString,Nothing} = nothing)
    return add_breakpoint!("", 0, String(name), condition, true)
end

function add_breakpoint!(file::String, line::Int, name::String, condition, is_verified::Bool)
    text = condition === nothing || isempty(strip(condition)) ? nothing : String(condition)
    text === nothing || parse_code(text)
    tests = Dict{Tuple{Module,Vector{Symbol}},Any}()
    breakpoint = Breakpoint(SESSION.breakpoint_count += 1, file, line, name, text, is_verified, tests, false)
    push!(SESSION.breakpoints, breakpoint)
    next_epoch!()
    return breakpoint
end

"`breakpoints()` lists the breakpoints that are set."
breakpoints() = copy(SESSION.breakpoints)

"`remove!(breakpoint)` takes a breakpoint away."
function remove!(breakpoint::Breakpoint)
    filter!(other -> other !== breakpoint, SESSION.breakpoints)
    return next_epoch!()
end

function Base.show(io::IO, breakpoint::Breakpoint)
    (; number, name, file, line) = breakpoint
    print(io, "breakpoint ", number, isempty(name) ? " at $(basename(file)):$line" : " in $name")
    breakpoint.condition === nothing || print(io, " if ", breakpoint.condition)
    return nothing
end

# A script that the host has named, or a file that the engine may not look at, goes by its name.
function canonical_path(file::String)
    return get!(SESSION.paths, file) do
        try
            realpath(file)
        catch
            file
        end
    end
end

function is_same_file(path::String, file::String)
    other = canonical_path(file)
    separator = Base.native_separator()
    return path == other || endswith(path, separator * other) || endswith(other, separator * path)
end

function known_text(path::String)
    try
        return read(path, String)
    catch
        has_text(definition) = definition.code !== nothing && is_same_file(path, definition.file)
        running = (frame.definition for stack in values(SESSION.stacks) for frame in frames_from(stack.top))
        known = filter(has_text, Definition[running..., values(SESSION.definitions)...])
        return isempty(known) ? nothing : sourcetext(known[1].code)
    end
end

function breakpoints_in(definition::Definition, lines::UnitRange{Int})
    return filter(SESSION.breakpoints) do breakpoint
        isempty(breakpoint.name) && return breakpoint.line in lines && is_same_file(breakpoint.file, definition.file)
        # A function starts outside its loops.
        lines == definition.whole.lines && definition.kind === :method || return false
        return endswith(string('.', definition.home, '.', definition.name), "." * breakpoint.name)
    end
end

function has_breakpoint(definition::Definition, lines::UnitRange{Int})
    isempty(breakpoints_in(definition, lines)) || return true
    code = definition.code
    return code !== nothing && any(v -> code[v].line in lines, callsites(code, Overlays.written_breakpoint))
end

# A condition that fails stops the program, so that the fault is seen. But a variable may only be assigned later.
function condition_holds(breakpoint::Breakpoint, frame::Frame)
    breakpoint.condition === nothing && return true
    variables = locals(frame)
    names = Symbol[name for (name, _) in variables]
    try
        test = get!(breakpoint.tests, (parentmodule(frame), names)) do
            Core.eval(parentmodule(frame), Expr(:->, Expr(:tuple, names...), parse_code(breakpoint.condition)))
        end
        return invokelatest(test, Any[value for (_, value) in variables]...)::Bool
    catch exception
        is_early = exception isa UndefVarError
        if !(is_early && breakpoint.has_warned)
            println(stderr, "The condition of ", breakpoint, " has failed: ", error_text(exception))
        end
        breakpoint.has_warned |= is_early
        return !is_early
    end
end
