adder(n) = x -> x + n
a = adder(2)
println(a.n, a isa Function, typeof(a) === typeof(adder(3)), adder(2) === a, fieldnames(typeof(a)))
