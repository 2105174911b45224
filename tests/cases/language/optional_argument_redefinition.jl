f(x, y = 1) = x + y
f(x) = "one"
g(x::Int, y::Int = 2) = "ints"
g(x::Int, y::Float64) = "mixed"
h(x, y = 2.0) = "any"
h(x, y::Float64) = "float"
println(f(1), f(1, 2), g(1), h(1))
