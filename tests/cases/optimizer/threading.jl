# Nothing is left of `iterate`, its tuples or its tests.
# tiers: jit
function triangle(n)
    total = 0
    for i in 1:n
        total += i
    end
    return total
end

find_even(x) = x & 1 == 0 ? x : nothing
halved(x) = (y = find_even(x); y === nothing ? -1 : y - 1)

println(@code_typed optimize = true triangle(3))
println(@code_typed optimize = true halved(3))
