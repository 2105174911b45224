# An object that never leaves its function becomes variables, and one that does stays.
# tiers: jit
mutable struct Counter
    count::Int
end

function local_object(flag)
    counter = Counter(0)
    flag && (counter.count += 2)
    return counter.count
end

function captured(x)
    bump() = x += 1
    bump()
    bump()
    return x
end

function escaping(x)
    counter = Counter(x)
    counter.count += 1
    return counter
end

println(@code_typed optimize = true local_object(true))
println(@code_typed optimize = true captured(1))
println(@code_typed optimize = true escaping(1))
