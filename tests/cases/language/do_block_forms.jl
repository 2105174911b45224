apply(f, xs...; k = 0) = f(xs...) + k
println(apply(1, 2; k = 3) do a, b
    a + b
end)
println(apply((1, 2)) do (a, b)
    return a * b
end)
println(apply() do
    4
end)
println(apply(1) do x::Int; x; end)
