# A task that is interrupted while it waits leaves its place to the next.
function interrupted(wait_for, provide)
    first = @async try wait_for() catch e; nameof(typeof(e)) end
    second = @async wait_for()
    yield()
    schedule(first, InterruptException(); error = true)
    yield()
    provide()
    println(fetch(first), " ", fetch(second))
end
for size in (0, 1)
    c = Channel{Int}(size)
    interrupted(() -> take!(c), () -> put!(c, 7))
end
bell = Condition()
interrupted(() -> wait(bell), () -> notify(bell, :rung; all = false))
gate = Base.Semaphore(1)
Base.acquire(gate)
interrupted(() -> Base.acquire(() -> :in, gate), () -> Base.release(gate))
sleeper = @async try sleep(60) catch e; "woken" end
yield(); schedule(sleeper, InterruptException(); error = true)
println(fetch(sleeper))
