# Integer sequences, printed in rows as task collections print them.
using Printf
printrows(xs, per, width) = foreach(p -> print(lpad(p[2], width), p[1] % per == 0 ? "\n" : ""), enumerate(xs))
divisors(n) = sort!(unique!([d for k in 1:isqrt(n) if n % k == 0 for d in (k, n ÷ k)]))

harshad = Iterators.filter(n -> n % sum(digits(n)) == 0, Iterators.countfrom())
printrows(Iterators.take(harshad, 20), 10, 4)
println(first(Iterators.dropwhile(<=(1000), harshad)))
function happy(n, seen=BitSet())
    n == 1 || (n ∉ seen && happy(sum(abs2, digits(n)), push!(seen, n)))
end
println(filter(happy, 1:32))
kaprekar(n) = (s = string(n^2); any(i -> (r = parse(Int, s[i+1:end]); r > 0 && r + (i == 0 ? 0 : parse(Int, s[1:i])) == n), 0:length(s)-1))
println(findall(kaprekar, 1:1000))
println([(a, b) for a in 2:1300 for b in sum(divisors(a)) - a if a < b && sum(divisors(b)) - b == a])

function hamming(n)
    h, i = ones(BigInt, n), ones(Int, 3)
    for k in 2:n
        candidates = [2, 3, 5] .* h[i]
        h[k] = minimum(candidates)
        i .+= candidates .== h[k]
    end
    h
end
println(hamming(12), " ", hamming(1691)[end])
function pidigits(n)
    q, r, t, k, m, x = big.((1, 0, 1, 1, 3, 3))
    out = ""
    while length(out) < n
        if 4q + r - t < m * t
            out *= string(m)
            q, r, m = 10q, 10(r - m * t), fld(10(3q + r), t) - 10m
        else
            q, r, t, k, m, x = q * k, (2q + r) * x, t * x, k + 1, div(q * (7k + 2) + r * x, t * x), x + 2
        end
    end
    out
end
println(pidigits(50))
vdc(n, base) = sum(d / base^i for (i, d) in enumerate(digits(n; base)))
for base in 2:3
    @printf("%2i:%s\n", base, join(@sprintf(" %6.4f", vdc(n, base)) for n in 0:5))
end
ackermann(m, n) = m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? one(n) : ackermann(m, n - 1))
println([ackermann(m, n) for m in 0:3, n in 0:3], " ", sum(k -> (-1)^k / (2k + 1), 0:999) * 4 |> x -> round(x, digits=6))
