a = b = c = 3
println(a, b, c)
f() = (x::Float64 = 1)
println(f())
function g()
    x::Int8 = 3
    x += 1
    return x, typeof(x)
end
println(g())
