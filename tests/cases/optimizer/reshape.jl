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

# The number of the hint depends on how many loops of the library were asked before.
code = @with Vectorize() @code_typed optimize = true largest!([0], [1])
println(replace(string(code), r"want_lanes\(\d+\)" => "want_lanes(_)"))
