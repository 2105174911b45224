total = 0
add = x -> (global total += x)
foreach(add, 1:3)
let
    seen = 0
    foreach(x -> seen += x, 1:3)
    println(total, seen)
end
squares = [i^2 for i in 1:3]
try
    total = 100
catch
end
println(total, squares)
