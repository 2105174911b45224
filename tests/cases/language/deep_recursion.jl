depth(n) = n == 0 ? 0 : 1 + depth(n - 1)
println(depth(5_000))
forever(n) = forever(n + 1) + 1
try forever(0) catch e println(typeof(e)) end
