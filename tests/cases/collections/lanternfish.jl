# A population model stepped by rotation, and again by a matrix power.
using LinearAlgebra
ages = [3, 4, 3, 1, 2]
counts = [count(==(i), ages) for i in 0:8]
function simulate(counts, days)
    c = copy(counts)
    for _ in 1:days
        c = circshift(c, -1)
        c[7] += c[9]
    end
    sum(c)
end
M = diagm(1 => ones(Int, 8))
M[[7, 9], 1] .= 1
println(simulate(counts, 80), " ", sum(M^80 * counts), " ", sum(big.(M)^512 * counts))
display(M[5:end, 1:4])
fib(n) = (BigInt[1 1; 1 0]^n)[1, 2]
println(fib.(0:10:100))
crabs = [16, 1, 2, 0, 4, 2, 7, 1, 2, 14]
println(minimum(p -> sum(abs.(crabs .- p)), range(extrema(crabs)...)))
println(findmin([sum(binomial.(abs.(crabs .- p) .+ 1, 2)) for p in minimum(crabs):maximum(crabs)]))
