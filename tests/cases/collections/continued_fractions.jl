# Exact arithmetic over arrays of big integers and fractions.
terms = [2; collect(Iterators.flatten((1, 2k, 1) for k in 1:4))]
convergents = accumulate(*, [BigInt[a 1; 1 0] for a in terms])
println([M[1] // M[2] for M in convergents[end-1:end]], " ", foldr((a, x) -> a + 1 // x, terms[1:5]))
function bernoulli(n)
    A = Vector{Rational{BigInt}}(undef, n + 1)
    map(0:n) do m
        A[m+1] = 1 // (m + 1)
        for j in m:-1:1
            A[j] = j * (A[j] - A[j+1])
        end
        A[1]
    end
end
println(filter(!iszero, bernoulli(8)))
ways = [big(1); zeros(BigInt, 100)]
for part in 1:100, t in part:100
    ways[t+1] += ways[t+1-part]
end
println(last(ways), " ", cumprod(big.(1:22))[end], " ", sort(unique(a // b for b in 1:4 for a in 0:b)), " ", sum(1 .// (1:6)))
