# A condition with a lock guards a buffer, and waiting gives up the lock however often it is held.
attempt(f) = println(try f() catch e; sprint(showerror, e) end)
changed, buffer, taken = Threads.Condition(), Int[], Int[]
function when(f, test)
    @lock changed lock(changed) do
        while !test()
            wait(changed)
        end
        f()
        notify(changed)
    end
end
@sync begin
    @async foreach(n -> when(() -> push!(buffer, n), () -> length(buffer) < 2), 1:7)
    @async foreach(_ -> when(() -> push!(taken, popfirst!(buffer)), () -> !isempty(buffer)), 1:7)
end
println(taken, " ", islocked(changed))
attempt(() -> wait(changed))
attempt(() -> notify(changed))
bell = Condition()
listeners = [@async(try wait(bell) catch e; e.msg end) for _ in 1:3]
yield()
println([notify(bell, "one"; all = false), notify(bell, ErrorException("rest"); error = true), notify(bell)], fetch.(listeners))
