function f()
    fs = ()
    for i in 1:3
        fs = (fs..., () -> i)
    end
    j = 0
    while j < 2
        j += 1
        k = j
        fs = (fs..., () -> (j, k))
    end
    map(g -> g(), fs)
end
println(f())
