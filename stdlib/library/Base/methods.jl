# Questions about methods and global names, and other ways to call.

export Method, methods, hasmethod, which, functionloc, applicable, typeintersect, isconst, isdefinedglobal, names
export @invoke, @invokelatest, Docs, Threads

"One method of a function."
struct Method
    name::Symbol
    var"module"::Module
    file::Symbol
    line::Int
    sig::Type
    parameters::Tuple{Vararg{Symbol}}
    keywords::Tuple{Vararg{Symbol}}
    takes_any_keyword::Bool
end

function getproperty(method::Method, name::Symbol)
    name === :nargs && return length(type_parameters(getfield(method, :sig)))
    name === :isva && return isvarargtype(last(type_parameters(getfield(method, :sig))))
    return getfield(method, name)
end

parentmodule(method::Method) = method.module
parentmodule(f, types) = which(f, types).module
nameof(method::Method) = method.name

"`kwarg_decl(method)` is a vector of the names of a method's keywords. `kwargs...` stands for any others."
kwarg_decl(method::Method) = Symbol[method.keywords..., (method.takes_any_keyword ? (Symbol("kwargs..."),) : ())...]

"`method_argnames(method)` is a vector of the names of a method's parameters, the function itself first."
function method_argnames(method::Method)
    names = collect(Symbol, method.parameters)
    isempty(names) || names[1] === Symbol("") && (names[1] = Symbol("#self#"))
    return names
end

"`functionloc(method)` and `functionloc(f, [types])` give the file and the line of a definition."
functionloc(method::Method) = (String(method.file), Int32(method.line))
functionloc(f, types = Tuple) = functionloc(only(methods(f, types)))

call_signature(f, types::Type{<:Tuple}) = rewrap_unionall(call_signature(f, type_parameters(types)), types)
call_signature(f, T::Type) = call_signature(f, (T,))
call_signature(f, types) = Tuple{argument_type(f),types...}

# What `methods` gives. It keeps the function for its heading.
struct MethodList <: AbstractVector{Method}
    ms::Vector{Method}
    callee::Any
end

size(list::MethodList) = size(list.ms)
getindex(list::MethodList, i::Int) = list.ms[i]

"""
    methods(f, [types], [modules])

The methods of `f`, or those that a call with arguments of these types may run. A method comes before those that are less
specific.

Example:

    length(methods(x -> x))  # => 1
"""
methods(f, modules::Union{Module,AbstractArray{Module},Nothing} = nothing) = methods(f, Tuple, modules)

function methods(f, types, modules::Union{Module,AbstractArray{Module},Nothing} = nothing)
    call = call_signature(f, types)
    found = filter(method -> typeintersect(method.sig, call) !== Union{}, all_methods(f))
    types === Tuple || (found = reachable_methods(found, call))
    modules === nothing || filter!(method -> method.module in (modules isa Module ? (modules,) : modules), found)
    return MethodList(by_specificity(found), f)
end

# A method is out of reach if a more specific one takes all the calls that it could.
function reachable_methods(fitting::Vector{Method}, call::Type)
    return filter(fitting) do method
        taken = typeintersect(method.sig, call)
        return !any(other -> taken <: other.sig && is_more_specific(other.sig, method.sig), fitting)
    end
end

function by_specificity(found::Vector{Method})
    sorted = Method[]
    for method in found
        first_wider = findfirst(other -> is_more_specific(method.sig, other.sig), sorted)
        insert!(sorted, something(first_wider, length(sorted) + 1), method)
    end
    return sorted
end

typeintersect(A, B) = typeintersect(A::Type, B::Type)

"`Base.isambiguous(a, b)` says whether some call fits both methods, and no method settles which to take."
function isambiguous(a::Method, b::Method; ambiguous_bottom::Bool = false)
    related = Method[Method(facts...) for facts in method_facts_around(a.module)]
    return are_ambiguous(a, b, related, ambiguous_bottom)
end

function are_ambiguous(a::Method, b::Method, methods::Vector{Method}, ambiguous_bottom::Bool)
    common = a.sig == b.sig ? Union{} : typeintersect(a.sig, b.sig)
    (common === Union{} || is_more_specific(a.sig, b.sig) || is_more_specific(b.sig, a.sig)) && return false
    common <: a.sig && common <: b.sig || return false
    !ambiguous_bottom && mentions_bottom(common) && return false
    decides(method) = common <: method.sig && is_more_specific(method.sig, a.sig) && is_more_specific(method.sig, b.sig)
    return !any(decides, methods)
end

# Calls with such a signature need `Union{}` as a parameter, which hardly happens.
mentions_bottom(T) = T === Union{}
mentions_bottom(T::DataType) = any(mentions_bottom, T.parameters)
mentions_bottom(T::Union) = all(mentions_bottom, uniontypes(T))
mentions_bottom(T::UnionAll) = T.var.ub === Union{} || mentions_bottom(T.body)

all_methods(f) = Method[Method(facts...) for facts in method_facts(f)]

function covering_method(f, types)
    fitting = filter(method -> call_signature(f, types) <: method.sig, all_methods(f))
    best = filter(method -> !any(other -> other !== method && is_more_specific(other.sig, method.sig), fitting), fitting)
    return length(best) == 1 ? best[1] : nothing
end

"`hasmethod(f, types, [keywords])` says whether one method of `f` accepts all arguments of these types, and these keywords."
function hasmethod(f, types, keywords::Tuple{Vararg{Symbol}} = ())
    method = covering_method(f, types)
    return method !== nothing && (method.takes_any_keyword || all(in(method.keywords), keywords))
end

"`which(f, types)` is the method that a call with arguments of these types runs."
which(f, types) = @something covering_method(f, types) error("no unique matching method found for the specified argument types")
which(m::Module, name::Symbol) = isdefined(m, name) ? global_owner(m, name)[1] : error("\"$name\" is not defined in module $m")

"`isconst(m, name)` says whether a global is a constant. `isconst(T, field)` says whether a field can't be assigned."
isconst(m::Module, name::Symbol) = global_is_constant(m, name)
isconst(ref::GlobalRef) = isconst(ref.mod, ref.name)
isconst(T::Type, field::Union{Symbol,Int}) = !field_is_assignable(T, field)

"`isdefinedglobal(m, name)` says whether a global has a value."
isdefinedglobal(m::Module, name::Symbol, allow_import::Bool = true) =
    isdefined(m, name) && (allow_import || global_owner(m, name)[1] === m)

"""
    names(m; all = false, imported = false, usings = false)

Lists the public names of a module in order.
`all` adds the others that it defines, `imported` those that it imports, and `usings` those that `using` brings in.
"""
function names(m::Module; all::Bool = false, imported::Bool = false, usings::Bool = false)
    is_wanted(name) = global_owner(m, name)[1] === m ? all || m === Main && !is_implicit(name) : imported || usings
    is_implicit(name) = name in (:eval, :include) || startswith(String(name), '#')
    listed = filter(name -> ispublic(m, name) || is_wanted(name), module_names(m)::Array{Symbol,1})
    m === Main && push!(listed, :Base, :Core)
    for used in (usings ? [module_usings(m); Base] : Module[])
        append!(listed, filter(name -> isexported(used, name), names(used)))
    end
    return sort!(unique(push!(listed, nameof(m))))
end

"`ispublic(m, name)` says whether a module exports a name or declares it `public`."
ispublic(m::Module, name::Symbol) = global_is_public(m, name)

# The callee, the keywords and the positional arguments of a call.
function call_parts(name::String, call)
    isexpr(call, :call) || throw(ArgumentError("`$name` must be followed by a call"))
    keywords, positional = Expr(:parameters), Any[]
    for arg in call.args[2:end]
        isexpr(arg, :parameters) ? append!(keywords.args, arg.args) : push!(isexpr(arg, :kw) ? keywords.args : positional, arg)
    end
    return call.args[1], isempty(keywords.args) ? () : (keywords,), positional
end

"`@invoke f(x::T, y)` calls the method for `Tuple{T, typeof(y)}`, even if a more specific one fits."
macro invoke(call)
    f, keywords, positional = call_parts("@invoke", call)
    values = [isexpr(arg, :(::), 2) ? arg.args[1] : arg for arg in positional]
    types = [isexpr(arg, :(::), 2) ? arg.args[2] : Expr(:call, argument_type, arg) for arg in positional]
    return esc(Expr(:call, invoke, keywords..., f, Expr(:curly, Tuple, types...), values...))
end

"`@invokelatest f(xs...)` calls `f` with the methods that exist now, even those newer than the running code."
macro invokelatest(call)
    f, keywords, positional = call_parts("@invokelatest", call)
    return esc(Expr(:call, invokelatest, keywords..., f, positional...))
end
