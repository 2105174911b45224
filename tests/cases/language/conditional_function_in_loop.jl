function f(flag)
    if flag
        g = x -> 1
    else
        g = x -> 2
    end
    for i in 1:2
        h(x) = x + i
        print(h(g(0)))
    end
    println()
end
f(true); f(false)
