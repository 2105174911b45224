# Exact fractions: Egyptian forms, Farey sequences, Bernoulli numbers and continued fractions.
using Printf
function egyptian(r::Rational{T}) where {T}
    parts = Rational{T}[]
    while r > 0
        push!(parts, 1 // ceil(T, inv(r)))
        r -= parts[end]
    end
    parts
end
println(join(egyptian(43 // 48), " + "))
println(denominator.(egyptian(big(5) // 121)))
farey(n) = sort!(unique(a // b for b in 1:n for a in 0:b))
println(farey(5), " ", length(farey(30)))

function bernoulli(n)
    A = Vector{Rational{BigInt}}(undef, n + 1)
    for m = 0:n
        A[m+1] = 1 // (m + 1)
        for j = m:-1:1
            A[j] = j * (A[j] - A[j+1])
        end
    end
    A[1]
end
for n in (0, 1, 12, 40)
    b = bernoulli(n)
    @printf("B(%2d) = %25d / %-6d ≈ %.4e\n", n, numerator(b), denominator(b), Float64(b))
end
terms(r) = isinteger(r) ? [Int(r)] : [floor(Int, r); terms(1 / (r - floor(r)))]
println(terms(415 // 93), " ", terms(rationalize(π * 1.0, tol=1e-7)))
println([rationalize(x, tol=1e-4) for x in (0.9054054, 0.518518, 0.75)])
isperfect(n) = sum(1 // d for d in 2:n if n % d == 0; init=0 // 1) == 1
println(filter(isperfect, 1:500))
H = [1 // (i + j - 1) for i in 1:3, j in 1:3]
display(H * H)
println(sum(H) |> float, " ", 3 // 4 |> x -> (x^2, x^-1, 2^x, x % (1 // 3), round(x), x > 0.7))
