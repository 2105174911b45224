x = 3
println(2x^2, 2^2x, -2x, 2(x + 1), (x - 1)x, 1 / 2x, 1.5e1x, 2√4, x'x)
