# Permutations as vectors, tuples and matrices.
using LinearAlgebra
function cycles(p)
    left, out = BitSet(eachindex(p)), Vector{Int}[]
    while !isempty(left)
        c = [popfirst!(left)]
        while p[c[end]] in left
            push!(c, pop!(left, p[c[end]]))
        end
        push!(out, c)
    end
    out
end
p = [3, 1, 2, 5, 4]
println(cycles(p), lcm(length.(cycles(p))), " ", p[p], p[invperm(p)] == 1:5, " ", invpermute!(collect("abcde"), p))
P = I(5)[p, :]
println(P * (1:5) == p, " ", det(P), " ", Int.(P)^6 == I, " ", findfirst.(eachcol(Matrix(P))))
nth(items, n) = [splice!(items, (n ÷ factorial(k)) % (k + 1) + 1) for k in length(items)-1:-1:0]
println(join(nth(collect(0:9), 999_999)), " ", map(i -> (2, 3, 1)[i], (2, 3, 1)))
