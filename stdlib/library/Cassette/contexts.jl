# The everyday names of the package Cassette. A context is an overlay, and the hooks are those of overlays.

import Overlays: Overlay, overdub, prehook, posthook, recurse, fallback, canrecurse

export @context, @overdub, similarcontext

"The supertype of what `@context` declares. `M` is the type of the context's `metadata`."
abstract type Context{M} <: Overlay end

"`@context Name` declares a type of context. `Name()` and `Name(metadata = x)` make one."
macro context(name)
    name isa Symbol || throw(ArgumentError("`@context` takes a name, not `$name`"))
    return esc(quote
        struct $name{M} <: $Context{M}
            metadata::M
        end
        $name(; metadata = nothing) = $name{$argument_type(metadata)}(metadata)
        $name
    end)
end

"`@overdub(context, code)` runs the code under a context."
macro overdub(context, code)
    return :(overdub($(esc(context)), () -> $(esc(code))))
end

"`similarcontext(context; metadata)` is a context of the same kind with other metadata."
similarcontext(context::Context; metadata = context.metadata) = type_wrapper(typeof(context))(; metadata)
