println(abs(-1))
abs(x) = "mine"
println(abs(-1))
println(count(isodd, 1:3))
count = 4
println(count)
