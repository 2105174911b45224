x = 10
println([x for x in 1:2], x, [(i, j) for i in 1:2 for j in i:2 if i != j], [i + j for i in 1:2, j in 1:2], Float64[i for i in 1:2])
function f()
    y = 0
    [y += i for i in 1:3]
    fs = [() -> i for i in 1:2]
    y, [g() for g in fs], Dict(k => v for (k, v) in zip("ab", 1:2))['b'], [a + b for (a, b) in [(1, 2)]], [i for i::Float64 in 1:2]
end
println(f())
println(sum(i for i in 1:4 if iseven(i); init = 0), [[j for j in 1:i] for i in 1:2], [begin z = i; z^2 end for i in 1:2])
