function f(t)
    next = iterate(t)
    total = 0
    while (item = next) !== nothing
        total += item[1]
        next = iterate(t, item[2])
    end
    total
end
println(f((1, 2, 3)))
