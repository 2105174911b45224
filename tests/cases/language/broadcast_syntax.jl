f(x; k = 1) = x * k
a = [1, 2, 3]
b = similar(a)
b .= f.(a; k = 2) .+ 1
b[2:3] .-= a[1:2]
@. b = b * 2 + $sum(a)
println(b, (a .> 1) .& (a .< 3), 1 .< a .< 3, .-a, .!(a .> 1), (x -> 2x).(a), a .^ 2, a .|> abs2, map(.+, [a], [a]), (1, 2) .* 2)
m = (v = [0.0, 0.0],)
m.v .= 3
d = Dict(:k => [1, 2])
d[:k] .+= 1
println(m, d, Ref(a) .* 2, string.("a", a), (a .== 2) .|| (a .== 3), getindex.([(1, 2)], 2), Float64.(a), Pair{Int,Int}.(a, a))
