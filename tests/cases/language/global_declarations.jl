counter::Int = 0
function bump()
    global counter += 1.0
end
println(bump(), counter)
function make()
    global made = 5
    global p, q = 1, 2
end
make()
println(made, p, q)
try counter = 1.5 catch e println(typeof(e)) end
try global counter = 1.5 catch e println(typeof(e)) end
const A, B = 1, 2
const C::Float64 = 3
println(A, B, C)
