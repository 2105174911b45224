# Types that change after a loop has been compiled, again and again, in a `try` and in loops that hadn't run.
function drifting(values)
    total = 0
    for value in values
        total += value
    end
    return total
end

phases = Any[fill(1, 3000); fill(0.5, 3000); fill(0.25f0, 3000); fill(true, 3000); fill(0x02, 3000); fill(1 // 2, 3000)]
println(drifting(phases), " ", drifting(phases[1:3000]), " ", drifting(reverse(phases)))

function guarded(values)
    total, failures = 0, 0
    for value in values
        try
            total += value
        catch err
            failures += err isa MethodError
        end
    end
    return total, failures
end

println(guarded(Any[fill(1, 3000); "text"; fill(2, 3000); nothing; 0.5]))

total, late = 0, 0.0
for i in 1:6000
    global total += i == 4000 ? 0.5 : 1
    for _ in 1:(i > 3000 ? 2 : 0)
        global late += total
    end
end
println(total, " ", late)
