# A loop that asks for lanes carries only its counter and its reductions. The item and the count are worked out.
# tiers: jit
function largest!(weighted, xs)
    high = 0
    for (i, x) in enumerate(xs)
        weighted[i] = i * x
        x > high && (high = x)
    end
    return high
end

println(@with Vectorize() @code_typed optimize = true largest!([0], [1]))
