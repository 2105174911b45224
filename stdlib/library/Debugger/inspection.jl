# Evaluating code in a frame, and showing values in brief. None of it runs under the debugger, so it never stops.

export evaluate

const LONGEST_TEXT = 200

"""
`evaluate(frame, code)` evaluates a text where the frame stands. It can use the local variables and change what they
hold, but can't assign them. Any other name that it assigns is a global.
"""
function evaluate(frame::Frame, text::AbstractString)
    code = parse_code(text)
    names = has_locals(frame) ? frame.mark.names : Symbol[]
    variables = locals(frame)
    isempty(names) && isempty(variables) && return Core.eval(parentmodule(frame), Expr(:toplevel, code.args...))

    unassigned = setdiff(names, first.(variables))
    assigned = assigned_names(code)
    for name in intersect(assigned, [names; first.(variables)])
        error("the debugger can't assign the local variable `$name`")
    end
    bindings = Expr(:block, (Expr(:(=), name, QuoteNode(value)) for (name, value) in variables)..., unassigned...)
    body = Expr(:block, (Expr(:global, name) for name in assigned)..., code)
    return Core.eval(parentmodule(frame), Expr(:let, bindings, body))
end

function parse_code(text::AbstractString)
    statements = Any[]
    for statement in Meta.parseall(text; filename = "debugger").args
        Meta.isexpr(statement, (:error, :incomplete)) && throw(statement.args[1])
        Meta.isexpr(statement, :toplevel) ? append!(statements, statement.args) : push!(statements, statement)
    end
    return Expr(:block, statements...)
end

# The names that code assigns outside any scope of its own.
function assigned_names(code)
    code isa Expr || return Symbol[]
    is_assignment = endswith(String(code.head), '=') && !startswith(String(code.head), '.')
    is_assignment && return [target_names(code.args[1]); assigned_names(code.args[2])]
    code.head in (:block, :if, :elseif, :&&, :||) || return Symbol[]
    return mapreduce(assigned_names, vcat, code.args; init = Symbol[])
end

target_names(name::Symbol) = [name]
target_names(code) = Meta.isexpr(code, :tuple) ? mapreduce(target_names, vcat, code.args; init = Symbol[]) : Symbol[]

# The program's own methods of `show` may fail.
function shown(print_to)
    try
        return sprint(print_to; context = (:limit => true, :displaysize => (24, 80)))
    catch exception
        return "<showing this has thrown $(typeof(exception))>"
    end
end

function brief_text(value)
    text = replace(shown(io -> show(io, value)), '\n' => ' ')
    return length(text) > LONGEST_TEXT ? first(text, LONGEST_TEXT - 1) * "…" : text
end

full_text(value) = shown(io -> show(io, MIME"text/plain"(), value))
error_text(exception) = shown(io -> showerror(io, exception))

# The variables of a module, without its functions, types and modules.
function globals(m::Module)
    found = Pair{Symbol,Any}[]
    for name in names(m; all = true)
        isdefined(m, name) && !startswith(String(name), '#') || continue
        value = getglobal(m, name)
        isconst(m, name) && value isa Union{Function,Type,Module} || push!(found, name => value)
    end
    return found
end
