# Puzzles about the digits of large numbers.
digitsum(n) = sum(digits(n))
println(digitsum(big(2)^1000), " ", digitsum(factorial(big(100))))
println(maximum(digitsum(BigInt(a)^b) for a = 90:99, b = 90:99))
println(string(sum(i -> big(i)^i, 1:300))[end-9:end])
println(length(Set(big(a)^b for a in 2:30 for b in 2:30)))

let (a, b, i) = (BigInt(1), BigInt(1), 2)
    while ndigits(b) < 300
        a, b, i = b, a + b, i + 1
    end
    println("F($i) has 300 digits")
end

ispalindrome(n; base=10) = (d = digits(n; base); d == reverse(d))
println(sum(n for n in 1:2:9999 if ispalindrome(n) && ispalindrome(n, base=2)))

function islychrel(n)
    x = big(n)
    for _ in 1:50
        x += parse(BigInt, reverse("$x"))
        ispalindrome(x) && return false
    end
    true
end
println(filter(islychrel, 1:700))

root2 = accumulate((x, _) -> 1 + 1 // (1 + x), 1:100; init=big(1) // 1)
println(count(x -> ndigits(numerator(x)) > ndigits(denominator(x)), root2), " ", root2[8])
e = foldr((a, x) -> a + inv(x), [2; [k % 3 == 2 ? 2 * (k ÷ 3 + 1) : 1 for k in 1:98]]; init=Rational{BigInt}(1))
println(digitsum(e.num), " ", Float64(e))
println(first(string(isqrt(2 * big(10)^100)), 30))
println(mod(28433 * powermod(2, 7830457, 10^10) + 1, 10^10))
println(count(binomial(big(n), r) > 1_000_000 for n in 1:60 for r in 0:n))
catalan(n) = binomial(2n, n) ÷ (n + 1)
println(catalan.(big.(30:32)))
println(big(5)^4^3^2 |> string |> s -> "$(s[1:10])...$(s[end-9:end]) ($(length(s)))")
