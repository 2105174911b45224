function f()
    i = 0
    for outer i in 1:3 end
    _, b = 1, 2
    for _ in 1:2, _ in 1:2
        b += 1
    end
    i, b
end
println(f(), ((_, _) -> 1)(2, 3))
