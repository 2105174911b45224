# Several fibers can be suspended at once, each with its own variables, exceptions, world and overlays.
using Core: fiber_new, fiber_resume, fiber_suspend

counter(name) = fiber_new() do
    seen = String[]
    for turn in 1:2
        push!(seen, string(name, fiber_suspend(turn)))
    end
    return seen
end
counters = map(counter, ["a", "b"])
for word in ["start", "x", "y"], fiber in counters
    GC.gc()
    println(fiber_resume(fiber, word))
end

handling(message) = fiber_new() do
    try
        error(message)
    catch
        fiber_suspend(nothing)
        rethrow()
    end
end
handlers = map(handling, ["first", "second"])
foreach(fiber -> fiber_resume(fiber, nothing), handlers)
for fiber in handlers
    println(try fiber_resume(fiber, nothing) catch problem; problem.msg end)
end

version() = 1
old = fiber_new(() -> (fiber_suspend(version()); (version(), invokelatest(version))))
fiber_resume(old, nothing)
version() = 2
println(fiber_resume(old, nothing))

struct Doubled <: Overlay end
overdub(::Doubled, ::typeof(version)) = 4
println(fiber_resume((@with Doubled() fiber_new(() -> version())), nothing))

outer = fiber_new() do
    inner = fiber_new(() -> fiber_suspend("inner") * "!")
    _, first = fiber_resume(inner, nothing)
    return fiber_resume(inner, fiber_suspend(first))
end
println(fiber_resume(outer, nothing), fiber_resume(outer, "back"))
