f(x; g = y -> x + y, h = () -> g(1)) = h()
k(a, b = (c = a + 1; () -> c); d = b()) = d
println(f(1), f(1; g = -), k(1))
