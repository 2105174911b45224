f(x; k = 1) = "keyword"
f(x) = "plain"
println(f(1), " ", f(1; k = 2))
