const K = 1
f() = K
println(f())
const K = "two"
println(f())
