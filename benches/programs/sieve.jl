# toplevel: a script over global arrays, with no function of its own.

limit = 6_000_000
is_prime = trues(limit)
is_prime[1] = false
for n in 2:isqrt(limit)
    if is_prime[n]
        for multiple in n*n:n:limit
            is_prime[multiple] = false
        end
    end
end

primes = []
for n in 1:limit
    if is_prime[n]
        push!(primes, n)
    end
end

# For each even number, look for the least prime that leaves another.
hardest = 0
tries = 0
for even in 4:2:limit
    k = 1
    while !is_prime[even-primes[k]]
        k += 1
        global tries += 1
    end
    global hardest = max(hardest, primes[k])
end

println(length(primes), " ", hardest, " ", tries)
