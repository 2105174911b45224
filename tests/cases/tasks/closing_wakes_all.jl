# Closing a channel, or the end of a bound task, wakes all who wait on it.
outcome(f) = @async try f() catch e; nameof(typeof(e)) end
empty, full, direct = Channel{Int}(1), Channel{Int}(1), Channel{Int}(0)
put!(full, 0)
tasks = outcome.([() -> take!(empty), () -> wait(empty), () -> fetch(empty), () -> put!(full, 1), () -> take!(direct), () -> collect(direct)])
yield()
foreach(close, (empty, full, direct))
println(fetch.(tasks))
a, b = Channel(1), Channel(0)
owner = @task error("owner")
bind(a, owner); bind(b, owner)
tasks = outcome.([() -> take!(a), () -> put!(b, 1)])
schedule(owner)
println(fetch.(tasks), " ", isopen(a))
