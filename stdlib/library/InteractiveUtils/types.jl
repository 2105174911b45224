# Exploring types and methods.

export subtypes, supertypes, methodswith, @which

"`subtypes(T)` lists the types that are declared directly below `T`, by name."
function subtypes(T::Type)
    isabstracttype(T) || return Type[]
    is_below(S) = S !== Any && type_wrapper(supertype(S)) === type_wrapper(T)
    found = Any[typeintersect(S, T) for S in declared_types() if is_below(S)]
    return sort!(filter!(!=(Union{}), found); by = string)
end

"`supertypes(T)` is a tuple of `T` and the types above it, up to `Any`."
supertypes(T::Type) = T === Any ? (Any,) : (T, supertypes(supertype(T))...)

"""
`methodswith(T, [where]; supertypes = false)` lists the methods that have a parameter of type `T`, or with `supertypes`
one of a type above it other than `Any`. `where` is a function, or a module whose public functions are searched.
"""
function methodswith(T::Type, f::Union{Function,Type}; supertypes::Bool = false)
    function fits(parameter, method::Method)
        S = rewrap_unionall(isvarargtype(parameter) ? parameter.T : parameter, method.sig)
        S isa Type && S !== Any && S !== Union{} || return false
        return S <: T && type_wrapper(S) === type_wrapper(T) || supertypes && T <: S
    end
    return Method[m for m in methods(f) if any(p -> fits(p, m), tuple_tail(type_parameters(m.sig)))]
end

function methodswith(T::Type, m::Module; options...)
    values = (getglobal(m, name) for name in names(m) if isdefined(m, name))
    return unique!(reduce(append!, (methodswith(T, f; options...) for f in values if f isa Function); init = Method[]))
end

function methodswith(T::Type; options...)
    modules = unique([Main; parentmodule(T); module_usings(Main); Base])
    return unique!(reduce(append!, (methodswith(T, m; options...) for m in modules); init = Method[]))
end

"`@which f(xs...)` is the method that the call would run. `@which name` is the module that a global comes from."
macro which(code)
    code isa Symbol && return :(owner_of($__module__, $(QuoteNode(code))))
    f, _, positional = call_parts("@which", Overlays.inspected_call(code))
    return :(which($(esc(f)), map(Typeof, $(esc(Expr(:tuple, positional...))))))
end

function owner_of(m::Module, name::Symbol)
    isdefined(m, name) || error("\"$name\" is not defined in module $m")
    return global_owner(m, name)[1]
end
