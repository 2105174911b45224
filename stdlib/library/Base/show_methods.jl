# Showing a method as its signature and its place, and a function's list of them.

function show(io::IO, method::Method)
    show_signature(io, method)
    print(io, " @ ", method.module, ' ', method.file, ':', method.line)
end

function show(io::IO, ::PlainText, method::Method)
    show_signature(io, method)
    print(io, "\n     @ ", method.module, ' ', method.file, ':', method.line)
end

function show_signature(io::IO, method::Method)
    variables = TypeVar[]
    signature = method.sig
    while signature isa UnionAll
        push!(variables, signature.var)
        signature = signature.body
    end
    callee, parameters... = type_parameters(signature)
    name_at(i) = written_name(get(method.parameters, i, Symbol("")))
    # A `Vararg` of known length has been written out, but is one parameter.
    last = length(method.parameters) - 1
    if 0 < last < length(parameters)
        parameters = (parameters[1:last-1]..., Vararg{parameters[last],length(parameters) - last + 1})
    end
    show_callee(io, method, name_at(1), callee, variables)
    print(io, '(')
    for (i, T) in enumerate(parameters)
        i > 1 && print(io, ", ")
        show_parameter(io, method, name_at(i + 1), T, variables)
    end
    keywords = kwarg_decl(method)
    print(io, isempty(keywords) ? "" : "; " * join(keywords, ", "), ')')
    isempty(variables) && return
    listed = join((signature_part(io, method, variable, variables[1:i-1]) for (i, variable) in enumerate(variables)), ", ")
    print(io, " where ", length(variables) == 1 ? listed : "{$listed}")
end

# A name without the numbers that `gensym` or a macro's hygiene have added to it.
function written_name(name::Symbol)
    parts = split(String(name), '#'; keepempty = false)
    return startswith(String(name), '#') && length(parts) == 2 ? Symbol(parts[all(isdigit, parts[1]) ? 2 : 1]) : name
end

function show_callee(io::IO, method::Method, own_name::Symbol, T, variables::Vector{TypeVar})
    if T isa DataType && T <: Function && startswith(type_text(T), "typeof(")
        show_name(io, type_name(T))
    elseif T isa DataType && type_name(T) === :Type && !(only(type_parameters(T)) isa TypeVar)
        print(io, type_text(io, only(type_parameters(T)), variables))
    else
        print(io, '(')
        show_parameter(io, method, own_name, T, variables)
        print(io, ')')
    end
end

function show_parameter(io::IO, method::Method, name::Symbol, T, variables::Vector{TypeVar})
    name === Symbol("") || show_name(io, name)
    is_slurp = isvarargtype(T) && !isdefined(T, :N)
    declared = is_slurp ? T.T : T
    declared === Any && name !== Symbol("") || print(io, "::", signature_part(io, method, declared, variables))
    is_slurp && print(io, "...")
    return nothing
end

# Julia writes long unions out, so only the REPL's output has their aliases.
function signature_part(io::IO, method::Method, T, variables::Vector{TypeVar})
    return get(io, :limit, false) ? parameter_type_text(T, method.module, variables...) : type_text(io, T, variables)
end

show(io::IO, ::PlainText, list::MethodList) = show(io, list)

function show(io::IO, list::MethodList)
    print(io, "# ", length(list), length(list) == 1 ? " method" : " methods", " for ", callee_text(list.callee))
    isempty(list) || print(io, ':')
    for (i, method) in enumerate(list)
        print(io, "\n ", lpad("[$i]", ndigits(length(list)) + 2), ' ')
        show(io, PlainText(), method)
    end
end

callee_text(f) = "callable object"
callee_text(::Type) = "type constructor"

function callee_text(f::Function)
    name = String(nameof(f))
    is_closure(f) && startswith(name, '#') && return "anonymous function \"$name\""
    is_closure(f) || is_named_function(f) || return "callable object"
    kind = startswith(name, '@') ? "macro" : parentmodule(f) === Core ? "builtin function" : "generic function"
    return "$kind \"$name\" from $(parentmodule(f))"
end
