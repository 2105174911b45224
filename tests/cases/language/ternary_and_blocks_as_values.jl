x = (a = 1; b = 2; a + b)
y = begin 1; 2 end
z = let; 5 end
w = try error() catch; 6 end
v = let a = 1, b = a + 1, c
    b
end
println(x, y, z, w, v, x > 2 ? y > 2 ? "a" : "b" : "c")
