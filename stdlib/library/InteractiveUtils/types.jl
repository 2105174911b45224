# Exploring types and methods.

export subtypes, supertypes, @which

"`subtypes(T)` lists the types that are declared directly below `T`, by name."
function subtypes(T::Type)
    isabstracttype(T) || return Type[]
    is_below(S) = S !== Any && type_wrapper(supertype(S)) === type_wrapper(T)
    found = Any[typeintersect(S, T) for S in declared_types() if is_below(S)]
    return sort!(filter!(!=(Union{}), found); by = string)
end

"`supertypes(T)` is a tuple of `T` and the types above it, up to `Any`."
supertypes(T::Type) = T === Any ? (Any,) : (T, supertypes(supertype(T))...)

"`@which f(xs...)` is the method that the call would run."
macro which(call)
    f, _, positional = call_parts("@which", call)
    return :(which($(esc(f)), map(Typeof, $(esc(Expr(:tuple, positional...))))))
end
