f(x::Number) = "number"
f(x::Int; k = "") = "int" * k * invoke(f, Tuple{Number}, x)
println(f(1; k = "!"), applicable(f, 1), applicable(f, "s"), hasmethod(f, Tuple{Float64}))
