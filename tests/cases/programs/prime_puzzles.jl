# Puzzles about primes and divisors.
function primes_upto(n)
    sieve = trues(n)
    sieve[1] = false
    for p in 2:isqrt(n)
        sieve[p] && (sieve[p*p:p:n] .= false)
    end
    findall(sieve)
end
const PRIMES = primes_upto(20_000)
isprime(n) = insorted(n, PRIMES)

function factorize(n::T) where T<:Integer
    factors = Pair{T,Int}[]
    for p in Iterators.takewhile(p -> p^2 <= n, Iterators.countfrom(T(2)))
        k = 0
        while iszero(n % p)
            n ÷= p
            k += 1
        end
        k > 0 && push!(factors, p => k)
    end
    n > 1 ? push!(factors, n => 1) : factors
end
superscript(n) = map(c -> collect("⁰¹²³⁴⁵⁶⁷⁸⁹")[c-'0'+1], string(n))
for n in (600851475143, Int128(2)^70 * 9, UInt16(65535), big(10)^12)
    println(n, " = ", join((k == 1 ? "$p" : "$p$(superscript(k))" for (p, k) in factorize(n)), " × "))
end
φ(n) = Int(n * prod(1 - 1 // p for (p, _) in factorize(n); init=1 // 1))
println(φ.(1:12)')
rotations(n) = [evalpoly(10, circshift(digits(n), k)) for k in 1:ndigits(n)]
println([p for p in PRIMES if 100 < p < 1000 && all(isprime, rotations(p))])
cycle(d) = gcd(d, 10) == 1 ? findfirst(k -> powermod(10, k, d) == 1, 1:d) : 0
println(findmax(cycle, 2:200), " ", argmax(cycle, 2:200))
issquare(n) = isinteger(√n)
println(first((a, b, Int(hypot(a, b))) for a in 1:500 for b in a:500 if a + b + hypot(a, b) == 1000), " ", count(issquare, 1:1e3))
println(sum(n for n in 10:50_000 if n == sum(factorial, digits(n))), " ", floor(Int, log10(2) * 1000) + 1, " ", Int(1e6), " ", 10^18 ÷ 7, " ", 2^62 + 2^62)
println(round(Int, ((1 + √5) / 2)^40 / √5), " ", trunc(Int, cbrt(1_000_000)), " ", ndigits(typemax(Int128)), " ", 0b1010 + 0o17 + 0xff)
