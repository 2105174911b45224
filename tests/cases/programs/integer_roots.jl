# Exact roots, Pell's equation and continued fractions.
function iroot(n::Integer, k)
    x = one(n) << cld(ndigits(n, base=2), k)
    while (y = ((k - 1)x + n ÷ x^(k - 1)) ÷ k) < x
        x = y
    end
    x
end
println(iroot(big(10)^60 * 2, 3), " ", iroot(1000, 3), " ", iroot(Int128(10)^30, 5))
function pell(D)
    a0 = isqrt(D)
    m, d, a = 0, 1, a0
    (p, p′), (q, q′) = big.((a0, 1)), big.((1, 0))
    while p^2 - D * q^2 != 1
        m = d * a - m
        d = (D - m^2) ÷ d
        a = (a0 + m) ÷ d
        p, p′, q, q′ = a * p + p′, p, a * q + q′, q
    end
    p, q
end
println(pell(61), " ", argmax(D -> pell(D)[1], setdiff(2:200, (1:14) .^ 2)))
function lucaslehmer(p)
    M, s = BigInt(2)^p - 1, BigInt(4)
    for _ in 3:p
        s = (s * s - 2) % M
    end
    s == 0
end
println(filter(lucaslehmer, 3:2:130))
n = factorial(BigInt(30))
println(length(string(n)) - length(rstrip(string(n), '0')), " ", n > typemax(Int128), " ", gcd(n, big(2)^100) |> trailing_zeros)
println(sum(big.(1:20) .^ 20), " ", reduce(*, big(1):25) == factorial(big(25)), " ", [big(1), 2.0 |> Int], " ", Dict(big(1) => :a)[1], " ", big(10)^30 % 997 + 0x01, " ", -big(7) ÷ 2, " ", mod(-big(7), 2), " ", -big(7) >> 1, " ", big(-1) & 0xff)
