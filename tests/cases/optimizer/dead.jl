# What is unused goes, also where it feeds itself in a loop. What may throw stays.
# tiers: jit
function unused(n)
    idle, i = 1, 0
    while i < n
        idle *= 3
        i += 1
    end
    return i
end

may_throw(xs, i) = (xs[i]; i * i; nothing)

println(@code_typed optimize = true unused(3))
println(@code_typed optimize = true may_throw([1], 1))
