# Control of the garbage collector.

"`GC.gc()` collects garbage now."
gc(full::Bool = true) = collect_garbage()
