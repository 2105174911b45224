# The sizes of values, and counts of what is allocated.

shared = [1, 2, 3]
ring = Any[]
push!(ring, ring)
println(map(Base.summarysize, (1, :a, "abc", (1, "ab"), Ref(1), shared, [1 2], ["a", "b"], [shared, shared])))
println(Base.summarysize(ring) > 0, ' ', sizeof([(1, "a")]), ' ', Base.elsize(Int16[]), ' ', (@timed 1).gctime >= 0)

const KEPT = Any[]
keep(count) = foreach(i -> push!(KEPT, Ref(i)), 1:count)
keep(1)
println(200_000 <= @allocations(keep(200_000)) < 1_000_000)
