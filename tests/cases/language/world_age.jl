function define_and_call()
    @eval fresh() = 1
    try fresh() catch e; print(typeof(e), " ") end
    Base.invokelatest(fresh), @invokelatest(fresh())
end
println(define_and_call())
for i in 1:2
    @eval value() = $i
    print(value())
end
let
    g = eval(:(x -> x + 1))
    println(Base.invokelatest(g, 1))
end
println(map(i -> eval(:($i + 1)), 1:2))
