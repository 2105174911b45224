f(x::Int) = "plain int"
f(x; k = 0) = "any $k"
println(f(1), " ", f(1; k = 2), " ", f(1.0))
