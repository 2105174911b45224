# What packages use of `Base.Experimental`.

"`@optlevel n` does nothing, since only hot code is optimized."
macro optlevel(level)
    return nothing
end

"`@compiler_options settings...` does nothing, since only hot code is optimized."
macro compiler_options(settings...)
    return nothing
end

"`@force_compile` does nothing, since code is compiled when it gets hot."
macro force_compile()
    return nothing
end

"`@max_methods n [definition]` is the definition. Inference has limits of its own."
macro max_methods(count, definition = nothing)
    return esc(definition)
end

const HINTS = Pair{Type,Any}[]

"`register_error_hint(handler, E)` has `handler(io, error, ...)` add a hint when an error of type `E` is shown."
register_error_hint(handler, E::Type) = (push!(HINTS, E => handler); nothing)

"`show_error_hints(io, error, details...)` calls the handlers that are registered for the type of the error."
function show_error_hints(io::IO, error, details...)
    for (E, handler) in HINTS
        error isa E && invokelatest(handler, io, error, details...)
    end
end
