f(x) = 1
const g = f
h = f
g(x, y) = 2
println(f(1, 2), h(1))
k = x -> 1
k = x -> 2
println(k(0))
function outer()
    helper() = 1
    helper = () -> 2
    helper()
end
println(outer())
try eval(:(h(x::Int) = 3)) catch e println(typeof(e)) end
try eval(:(f = 3)) catch e println(typeof(e)) end
