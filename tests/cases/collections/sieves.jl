# Primes from a bit vector, and the usual things done with them.
function sieve(n)
    isprime = trues(n)
    isprime[1] = false
    for p in 2:isqrt(n)
        isprime[p] && (isprime[p^2:p:n] .= false)
    end
    findall(isprime)
end
primes = sieve(200)
println(primes[end-4:end], " ", length(primes), " ", sum(primes), " ", prod(big, primes[1:20]))
println([(p, q) for (p, q) in zip(primes, Iterators.drop(primes, 1)) if q - p == 2][1:4])
gap, i = findmax(diff(primes))
println("gap $gap after $(primes[i])")
println(Iterators.takewhile(<(30), primes) |> collect, cumsum(primes) ∩ primes)
φ = collect(1:20)
for p in primes, m in p:p:20
    φ[m] -= φ[m] ÷ p
end
println(φ')
divisors(n) = sort!(unique!(reduce(vcat, [[d, n ÷ d] for d in 1:isqrt(n) if n % d == 0])))
println(filter(n -> sum(divisors(n)[1:end-1]) == n, 2:500))
doors = falses(30)
for s in 1:30
    doors[s:s:end] .⊻= true
end
println((1:30)[doors], " ", join(Int.(doors[1:10])), " ", doors[1:4])
println(sum(x for x in 1:999 if x % 3 == 0 || x % 5 == 0), " ", sum(union(3:3:999, 5:5:999)), " ", reduce(lcm, 1:20))
