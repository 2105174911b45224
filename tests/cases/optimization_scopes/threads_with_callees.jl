# A loop on threads may call functions that write nothing. Their exceptions and overflows reach the caller.
# tiers: auto
paths(n) = n < 0 ? throw(DomainError(n, "no such depth")) : n < 2 ? 1 : paths(n - 1) + paths(n - 2)
endless(n) = n == 0 ? 0 : 1 + endless(n + 1)
@noinline neighbour(items, i) = items[max(i - 1, 1)]

function fill_with!(f, out)
    for i in eachindex(out)
        out[i] += f(i)
    end
    return out
end

function total(items)
    sum = 0.0
    for x in items
        sum += x
    end
    return sum
end

function report(work)
    result = nothing
    remarks = explain(() -> result = try @with(ParallelLoop(), work()) catch e e end)
    println(any(r -> r.applied, remarks), " ", result isa Exception ? typeof(result) : sum(result))
    return result
end

report(() -> fill_with!(i -> paths(16 + i % 3), zeros(Int, 300)))
println(report(() -> fill_with!(i -> paths(i < 250 ? 16 : 249 - i), zeros(Int, 300))).val)
report(() -> fill_with!(i -> paths(16) + endless(Int(i > 200)), zeros(Int, 300)))
report(() -> (chain = ones(Int, 3000); fill_with!(i -> neighbour(chain, i), chain)))
report(() -> map(paths, 10:25))
report(() -> [i * j for i in 1:300, j in 1:300])

const HALVES = fill(0.5, 400_000)
report(() -> total(HALVES))
report(() -> @with FastMath() total(HALVES))
