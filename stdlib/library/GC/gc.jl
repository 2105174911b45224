# Control of the garbage collector.

"""
    GC.gc(full = true)

Collects garbage now, and runs the finalizers of what has died. Without `full`, it looks only at young objects.
"""
function gc(full::Bool = true)
    are_collections_enabled() && collect_garbage(full)
    return run_due_finalizers()
end

"""
    GC.enable(on)

Turns the collector on or off, and gives its state from before. It still runs when the host's memory limit is reached.
"""
enable(on::Bool) = enable_collections(on)

"`GC.safepoint()` runs the finalizers that are due."
safepoint() = run_due_finalizers()

"`GC.enable_finalizers(false)` holds finalizers back, until a matching `GC.enable_finalizers(true)`."
function enable_finalizers(on::Bool)
    allow_finalizers(on)
    return run_due_finalizers()
end

"`GC.in_finalizer()` says whether a finalizer is running."
in_finalizer() = is_in_finalizer()

"`GC.@preserve names... code` runs the code, and keeps the values of the names from being finalized until it ends."
macro preserve(parts...)
    names = map(_ -> gensym(), parts[1:end-1])
    bindings = [:($name = $(esc(part))) for (name, part) in zip(names, parts)]
    uses = [:(Base.keep_alive($name)) for name in names]
    return Expr(:block, bindings..., :(result = $(esc(parts[end]))), uses..., :result)
end
