# Long operands go to kernels in Rust. These values are small integers, so each order of the sums gives the same result.
using LinearAlgebra

slowly(a, b) = [sum(a[i, k] * b[k, j] for k in axes(a, 2)) for i in axes(a, 1), j in axes(b, 2)]
for T in (Float32, Float64), (rows, inner, columns) in ((8, 8, 8), (9, 259, 11), (258, 8, 9))
    a = T[(i * k) % 7 - 3 for i in 1:rows, k in 1:inner]
    b = T[(k + 2j) % 5 - 2 for k in 1:inner, j in 1:columns]
    println(typeof(a * b), a * b == slowly(a, b), b' * a' == slowly(a, b)', " ", sum(abs, a * b))
end
for T in (Float32, Float64), n in (63, 64, 97, 2100)
    x = T[i % 9 - 3 for i in 1:n]
    println(sum(x), " ", dot(x, reverse(x)), " ", round(norm(x)^2))
end
for n in (0, 1, 63, 64, 65, 200)
    mask = [i % 3 == 0 || i == n for i in 1:n]
    println(findall(mask) == [i for i in 1:n if mask[i]], sum(findall(!, mask)), " ", sum((1:n)[BitVector(mask)]))
end

huge = big(3)^500
println(gcd(huge * 14, big(6)^300 * 7) == big(3)^300 * 14, gcd(-huge, big(0)) == huge, gcd(big(0), big(0)))
println((powermod(huge, 65537, big(2)^127 - 1), powermod(big(-7), 5, big(-10)), powermod(big(7), -2, big(10))))
println((powermod(big(7), 0, big(1)), powermod(big(0), 0, big(5))))

const Inverse = Base.MultiplicativeInverses.SignedMultiplicativeInverse
extremes = (1, 2, 3, 7, 64, 1000, -1, -2, -7, typemax(Int), typemin(Int) + 1)
println(all(divrem(n, Inverse(d)) == divrem(n, d) for n in (0, extremes...), d in extremes))
flat = vec(view(reshape(1:24, 2, 3, 4), 2:2, :, 2:3))
println(flat, flat[5])
