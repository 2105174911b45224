# `@sync` waits for the tasks that stand within it, also those that its tasks make.
log = String[]
elsewhere() = @async (foreach(_ -> yield(), 1:9); push!(log, "elsewhere"))
value = @sync begin
    global other = elsewhere()
    @async begin
        yield()
        @async (yield(); push!(log, "inner"))
    end
    @sync @async push!(log, "nested")
    :value
end
push!(log, "after")
wait(other)
println(value, " ", log)
try
    @sync (@async(error("a")); @async(1); Threads.@spawn throw(KeyError(2)))
catch e
    println([failure.task.exception for failure in e])
end
function captures()
    seen, n = Int[], 0
    @sync while (n += 1) <= 3
        @async push!(seen, $n, n, $(10n))
    end
    return seen
end
println(captures())
