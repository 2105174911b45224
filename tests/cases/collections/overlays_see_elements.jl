# An overlay sees the arithmetic on elements, and none of the arithmetic on sizes and indices.
using Overlays, LinearAlgebra, Statistics

struct Tally <: Overlay
    calls::Dict{Symbol,Int}
end
function Overlays.prehook(o::Tally, f::Union{typeof(+),typeof(*),typeof(/)}, args...)
    o.calls[nameof(f)] = get(o.calls, nameof(f), 0) + 1
end

function report(label, compute, args...)
    tally = Tally(Dict())
    @with tally compute(args...)
    println(label, ":", (" $n $name" for (name, n) in sort(collect(tally.calls)))...)
end

v, A = [3.0, 1.0, 2.0], [1.0 2.0; 3.0 4.0]
report("long sum", sum, ones(100))
report("cumsum", cumsum, v)
report("dot", dot, v, v)
report("mean", mean, v)
report("product", A -> A * A, A)
report("literal", () -> [1 2; 3 4])
report("blocks", A -> [A A; A A], A)
report("sort", sortperm, v)
report("slices", A -> A[end:-1:1, :], A)
report("display", A -> repr("text/plain", A), A)
report("range", () -> collect(0:0.1:0.3))
