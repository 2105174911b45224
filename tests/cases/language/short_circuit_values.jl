println(true && 3, false || "x", nothing === (false && 1; nothing))
x = 5
0 < x <= 5 != 6 && println("chain")
try 1 && true catch e println(typeof(e)) end
y = if false 1 end
println(y)
z = for i in 1:2 end
println(z)
