# Evaluating code, and expanding its macros.

export include_string, evalfile, macroexpand, gensym, @gensym, @static

"""
    include(path)
    Base.include(m, path)

Evaluates a file in a module, and gives its last value. A relative path starts at the folder of the file that is running.
"""
function include(m::Module, path::AbstractString)
    outer = running_file()
    file = normpath(dirname(outer), path)
    supplied = host_source(file)
    text = supplied === nothing ? read(file, String) : supplied
    set_running_file(file)
    try
        return eval_text(m, text, file)
    finally
        set_running_file(outer)
    end
end

"`include_string(m, code, [name])` evaluates text in a module, as if it were a file of that name."
include_string(m::Module, code::AbstractString, name::AbstractString = "string") = eval_text(m, String(code), String(name))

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

"`kwcall(keywords, f, args...)` is `f(args...; keywords...)`. A keyword call that has no method is reported as one of it."
kwcall(keywords::NamedTuple, f, args...) = f(args...; keywords...)
