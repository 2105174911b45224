module Euler

const SOLUTIONS = Pair{Int,Function}[]
macro problem(n::Int, body)
    name = esc(Symbol("problem", lpad(n, 3, '0')))
    quote
        $name() = $(esc(body))
        push!(SOLUTIONS, $n => $name)
    end
end

function primes(n)
    sieve = trues(n)
    sieve[1] = false
    for p ∈ 2:isqrt(n)
        sieve[p] && (sieve[p^2:p:n] .= false)
    end
    findall(sieve)
end
ispalindrome(n; base = 10) = (d = digits(n; base); d == reverse(d))
divisorsum(n) = sum(d + (d^2 == n || d == 1 ? 0 : n ÷ d) for d in 1:isqrt(n) if n % d == 0)

@problem 1 sum(union(3:3:999, 5:5:999))
@problem 2 let (a, b) = (1, 2), total = 0
    while a < 4_000_000
        total += a * iseven(a)
        a, b = b, a + b
    end
    total
end
@problem 4 maximum(a * b for a = 900:999 for b = a:999 if ispalindrome(a * b))
@problem 5 lcm(1:20...)
@problem 6 sum(1:100)^2 - sum((1:100) .^ 2)
@problem 7 primes(110_000)[10_001]
@problem 9 first(a * b * (1000 - a - b) for a in 1:333, b in 1:500 if a^2 + b^2 == (1000 - a - b)^2)
@problem 15 binomial(40, 20)
@problem 16 big(2)^1000 |> digits |> sum
@problem 18 foldr([[3], [7, 4], [2, 4, 6], [8, 5, 9, 3]]) do row, below
    row + max.(below[1:end-1], below[2:end])
end |> only
@problem 20 sum(c -> c - '0', string(factorial(big(100))))
@problem 21 sum(filter(n -> (m = divisorsum(n)) != n == divisorsum(m), 2:3000))
@problem 25 begin
    F = BigInt[1 1; 1 0]
    findfirst(n -> ndigits((F^n)[1, 2]) ≥ 30, 1:200)
end
@problem 29 length(Set(big(a)^b for a in 2:20, b in 2:20))
@problem 31 begin
    ways = [1; zeros(Int, 200)]
    for coin in (1, 2, 5, 10, 20, 50, 100, 200), i in coin+1:201
        ways[i] += ways[i-coin]
    end
    ways[end]
end
@problem 33 denominator(prod(a // c for a in 1:9, b in 1:9, c in 1:9 if (10a + b) // (10b + c) == a // c < 1))
@problem 48 mod(sum(n -> powermod(n, n, 10^10), 1:1000), 10^10)

end

for (n, solve) in Euler.SOLUTIONS
    println(nameof(solve), ": ", solve())
end
