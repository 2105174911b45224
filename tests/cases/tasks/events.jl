# An event stays set, unless it resets itself for each task that passes.
passed = Int[]
for autoreset in (false, true)
    event = Base.Event(autoreset)
    empty!(passed)
    tasks = [@async (wait(event); push!(passed, n)) for n in 1:3]
    yield(); notify(event); yield(); yield()
    println(passed)
    notify(event); notify(event); notify(event)
    foreach(wait, tasks)
    wait(event)
    reset(event)
    late = @async wait(event)
    yield(); yield()
    println(passed, " ", istaskdone(late))
end
