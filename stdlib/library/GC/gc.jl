# Control of the garbage collector.

"`GC.gc()` collects garbage now."
gc(full::Bool = true) = collect_garbage()

"`GC.enable(on)` is accepted, but the collector is always on. So it gives `true`, the earlier state."
enable(on::Bool) = true

"`GC.@preserve names... code` runs the code. Without pointers, nothing can be freed while it is in use."
macro preserve(parts...)
    return esc(parts[end])
end
