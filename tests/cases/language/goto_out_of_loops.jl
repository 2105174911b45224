function f()
    for i in 1:3, j in 1:3
        i * j == 4 && @goto found
    end
    return "none"
    @label found
    n = 0
    @label again
    (n += 1) < 3 && @goto again
    "found $n"
end
println(f())
