# Evaluating code, and expanding its macros.

export include_string, evalfile, macroexpand, gensym, @gensym, @static

"""
    include(path)
    Base.include([transform], m, path)

Evaluates a file in a module, and gives its last value. A relative path starts at the folder of the file that is running.
"""
include(m::Module, path::AbstractString) = include_file(m, source_of(path)...)

function include(transform::Function, m::Module, path::AbstractString)
    file, text = source_of(path)
    return as_running_file(() -> include_string(transform, m, text, file), file)
end

include_file(m::Module, file::String, text::String) = as_running_file(() -> eval_text(m, text, file), file)

# The name and the text of a file to include. One on disk is named by its absolute path, as `@__FILE__` names it.
function source_of(path::AbstractString)
    file = normpath(dirname(running_file()), path)
    supplied = host_source(file)
    return supplied === nothing ? (normpath(absolute_source_path(file)), read(file, String)) : (file, supplied::String)
end

function as_running_file(f, file::String)
    outer = running_file()
    set_running_file(file)
    try
        return f()
    finally
        set_running_file(outer)
    end
end

"`Base.eval(code)` evaluates code in `Base`, as each module's `eval` does in its own."
eval(code) = eval(Base, code)

"`include_string(m, code, [name])` evaluates text in a module, as if it were a file of that name."
include_string(m::Module, code::AbstractString, name::AbstractString = "string") = eval_text(m, String(code), String(name))

function include_string(transform::Function, m::Module, code::AbstractString, name::AbstractString = "string")
    value = nothing
    line = nothing
    for statement in Meta.parseall(code; filename = name).args
        statement isa LineNumberNode && (line = statement; continue)
        value = eval(m, Expr(:toplevel, line, invokelatest(transform, statement)))
    end
    return value
end

"`evalfile(path)` evaluates a file in a new module, and gives its last value."
evalfile(path::AbstractString) = include(Module(), path)

"`Module([name], [standard])` is a new, empty module. It sees `Base` if it is `standard`."
Module(name::Symbol = :anonymous, standard::Bool = true) = new_module(name, standard)

"`macroexpand(m, code; recursive = true)` is the code with its macros expanded as they would be in the module `m`."
macroexpand(m::Module, code; recursive::Bool = true) = expand_macros(m, code, recursive)

"`gensym([tag])` is a symbol that no other code uses."
gensym(tag::Union{AbstractString,Symbol} = "") = new_symbol(String(tag))

"`@gensym a b` assigns a new symbol to each variable."
macro gensym(names::Symbol...)
    return Expr(:block, (:($(esc(name)) = gensym($(String(name)))) for name in names)..., nothing)
end

"`@static if condition ... end` decides a condition during expansion, and keeps only the code that it selects."
macro static(code)
    isexpr(code, (:if, :elseif, :&&, :||)) || throw(ArgumentError("`@static` must be followed by `if`, `?`, `&&` or `||`"))
    return esc(selected_branch(__module__, code))
end

function selected_branch(m::Module, code::Expr)
    holds = eval(m, code.args[1])::Bool
    code.head === :|| && return holds || code.args[2]
    holds && return code.args[2]
    code.head === :&& && return false
    otherwise = get(code.args, 3, nothing)
    return isexpr(otherwise, :elseif) ? selected_branch(m, otherwise) : otherwise
end

# What `Base.@locals` calls. An entry is a variable's name and value, or `nothing` for one that has no value.
dictionary_of_locals(entries::Tuple) = Dict{Symbol,Any}(entry for entry in entries if entry !== nothing)

"`kwcall(keywords, f, args...)` is `f(args...; keywords...)`. A keyword call that has no method is reported as one of it."
kwcall(keywords::NamedTuple, f, args...) = f(args...; keywords...)
