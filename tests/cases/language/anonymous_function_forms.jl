println((function (x) x + 1 end)(1), (() -> 2)(), ((x, y = 2) -> x + y)(1), ((x; k = 3) -> x + k)(1), ((xs...) -> xs)(1, 2))
println(((x::Int) -> x)(3), (((a, b),) -> a * b)((2, 3)), (function (x::T) where {T} T end)(1))
f = function (x, y)
    return x * y
end
println(f(2, 3), (x -> y -> x - y)(5)(2), ((; a = 1) -> a)(a = 2))
