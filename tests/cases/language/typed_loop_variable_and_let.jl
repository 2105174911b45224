function f()
    for i::Float64 in 1:2
        print(i, " ")
    end
    let x::Float64 = 1, (a, b) = (2, 3), g(y) = y + a
        println(x, g(b))
    end
    local p::Int, q::Float64 = 1, 2
    local r, s
    r = s = 1
    println(p, q, r, s)
end
f()
