# The usual ways to share work out among threads.
using Base.Threads
function chunked_sum(xs)
    tasks = map(chunk -> @spawn(sum(abs2, chunk)), Iterators.partition(xs, 250))
    return sum(fetch, tasks)
end
println(chunked_sum(1:1000))
function histogram(xs)
    counts, guard = zeros(Int, 3), ReentrantLock()
    @threads :static for x in xs
        @lock guard counts[mod1(x, 3)] += 1
    end
    return counts
end
println(histogram(1:10_000))
@threads :greedy for (i, letter) in enumerate("ab")
    print(i, letter)
end
high = Atomic{Float64}(0)
@sync for x in (2.0, 9.0, 4.0)
    @spawn :default atomic_max!(high, x)
end
flags = Atomic{UInt8}(0x0f)
println(high[], " ", [atomic_cas!(flags, 0x0f, 0x03), atomic_or!(flags, 0x10), atomic_xchg!(flags, 0x01), flags[]])
try
    @threads for i in 1:2
        error("in the loop")
    end
catch e
    println(typeof(e), " ", e.exceptions[1].task.result)
end
total = Atomic{Int}()
Threads.foreach(n -> atomic_add!(total, n), Channel{Int}(out -> foreach(n -> put!(out, n), 1:10)))
println(total[])
