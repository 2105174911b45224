# Indexing a tuple of different types by a variable.
item(t, k) = t[k]
println(count(k -> item((1, 2.5, "three", :four, nothing), mod1(k, 5)) isa Number, 1:5000))
println(sum(k -> item((1, 0.5, 0x02), mod1(k, 3)), 1:6000))
println(sum(k -> sum(item(((k, k, k), 0.5, [k]), mod1(k, 3))), 1:6000))
println(count(k -> (try item((1, 0.5), k % 4); false catch e e isa BoundsError end), 1:6000))
