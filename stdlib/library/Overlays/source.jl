# Overlays that work on the program's source. Their code has a mark before each statement.

export SourceOverlay, Mark, marks, marked_values, istoplevel, islibrary, sourcelines, sourcetext, statement_lines

"""
The supertype of overlays whose `transform` and `intercept_call` get only the program's code, and none of the library's.
The IR that `transform` gets has `marks`.
"""
abstract type SourceOverlay <: Overlay end

"""
The statement `variable` stands before one of the source, in this `line`. It `starts_line` unless the line is being run
already. Its value holds the local variables of these `names`: see `marked_values`.
"""
struct Mark
    variable::Variable
    line::Int
    starts_line::Bool
    names::Vector{Symbol}
end

"`marks(ir)` lists the `Mark`s in the IR that a `SourceOverlay` has got, or in a block. An unused one costs nothing."
function marks(code::Union{IR,Block})
    found = Mark[]
    for (v, st) in code
        isexpr(st.expr, :source) && push!(found, Mark(v, st.line, st.expr.args[1], Symbol[st.expr.args[2]...]))
    end
    return found
end

"`marked_values(mark, value)` has a pair `name => x` for each assigned variable, from the mark's value at run time."
function marked_values(mark::Mark, values::Vector{Any})
    found = Pair{Symbol,Any}[]
    for (i, name) in enumerate(mark.names)
        isassigned(values, i) || continue
        x = values[i] isa Core.Box ? values[i].contents : values[i]
        x isa Core.Unset || push!(found, Pair{Symbol,Any}(name, x))
    end
    return found
end

"`istoplevel(ir)` says whether the IR is a top-level statement, and not a method or the body of a `@with`."
istoplevel(ir::IR) = ir_origin(ir)[4]::Bool

"`islibrary(m)` says whether a module comes with the engine."
islibrary(m::Module) = is_library_module(m)

"`sourcelines(ir)` is the range of the lines that the code takes in its file."
sourcelines(ir::IR) = UnitRange{Int}(ir_lines(ir)...)

"`sourcetext(ir)` is the text of the file that the code comes from, as the engine has read it."
sourcetext(ir::IR) = ir_source(ir)

"""
`statement_lines(text; top_level = true)` lists the lines of a source text in which a statement starts. It runs nothing.
Definitions are no statements. With `top_level = false` it lists only those within functions.
"""
function statement_lines(text::AbstractString; top_level::Bool = true)
    lines = Int[]
    add_statement_lines!(lines, Meta.parseall(text), top_level)
    return sort!(unique!(lines))
end

function add_statement_lines!(lines::Vector{Int}, code, counts::Bool)
    code isa Expr && code.head !== :quote && macro_name(code) !== Symbol("@enum") || return
    if code.head === :struct
        # Its other lines are fields.
        return foreach(item -> is_definition(item) && add_statement_lines!(lines, item, false), code.args[3].args)
    end
    counts |= code.head === :-> || is_definition(code)
    line = 0
    for item in code.args
        if item isa LineNumberNode
            line = code.head in (:block, :toplevel) ? item.line : 0
        else
            counts && line > 0 && is_statement(item) && push!(lines, line)
            line = 0
            add_statement_lines!(lines, item, counts)
        end
    end
end

function macro_name(code::Expr)
    code.head === :macrocall || return nothing
    name = code.args[1]
    return name isa GlobalRef ? name.name : name
end

const DECLARATIONS = (:block, :struct, :abstract, :primitive, :module, :using, :import, :export, :public)

function is_statement(code)
    code isa Expr || return true
    macro_name(code) in (Symbol("@doc"), Symbol("@enum")) && return false
    code.head === :macrocall && isexpr(code.args[end], :struct) && return false
    code.head === :toplevel && return any(is_statement, code.args)
    return !(code.head in DECLARATIONS || is_definition(code))
end

function is_definition(code)
    isexpr(code, :macrocall) && return is_definition(code.args[end])
    isexpr(code, (:function, :macro)) && return true
    isexpr(code, :(=)) || return false
    signature = code.args[1]
    while isexpr(signature, (:where, :(::)))
        signature = signature.args[1]
    end
    return isexpr(signature, :call)
end
