# Invariant arithmetic and reads leave a loop, unless the loop may change what they read.
# tiers: jit
mutable struct Tank
    level::Int
    rate::Int
end

function fill_up!(tank, a, b)
    while tank.level < a * b
        tank.level += tank.rate
    end
end

function grow!(xs, n)
    while length(xs) < n
        push!(xs, n)
    end
end

println(@code_typed optimize = true fill_up!(Tank(0, 1), 2, 3))
println(@code_typed optimize = true grow!(Int[], 2))
