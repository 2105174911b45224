# A loop that has met only one type is guarded, and leaves by a side exit.
# tiers: manual
step_size = 2

function walk(n)
    position = 0
    while position < n
        position += step_size
    end
    return position
end

walk(10)
println(@code_typed optimize = true walk(10))
