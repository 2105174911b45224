# Who runs when, around a channel without a buffer.
log = []
ticker() = for i in 1:4; push!(log, "tick$i"); yield() end
c = Channel{Int}(0)
producer = @async for i in 1:2; push!(log, "put$i"); put!(c, i); push!(log, "done$i") end
clock = @async ticker()
for _ in 1:2; push!(log, "take"); push!(log, take!(c)) end
wait(producer); wait(clock)
println(join(log, ' '))
empty!(log)
clock = @async ticker()
made = Channel{Int}(out -> (push!(log, "in"); put!(out, 1); push!(log, "after")))
push!(log, "made"); push!(log, collect(made))
wait(clock)
println(join(log, ' '))
