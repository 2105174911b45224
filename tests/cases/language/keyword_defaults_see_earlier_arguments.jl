f(a, b = a + 1; c = a + b, d::Int = 2c, rest...) = (a, b, c, d, length(rest))
println(f(1), f(1, 5; d = 0), f(1; z = 1, c = 2))
c = 10
println(f(1; c), f(1; :d => 4), f(1; (c = 1, d = 1)...))
g(; x) = x
try g() catch e println(e) end
try f(1; d = 1.0) catch e println(typeof(e)) end
try g(; y = 1, x = 2) catch e println(typeof(e)) end
