# A loop gives the same for each answer of a test that it never changes, and later code sees its last values.
function walk(xs, rises::Bool, shift)
    total = 0
    for x in xs
        total += rises ? x << shift : -x
    end
    is_large = total > 10
    for x in xs
        is_large ? (total += x) : (total *= 2)
    end
    return total
end

xs = collect(1:40)
for _ in 1:100
    walk(xs, true, 1)
end
for rises in (true, false), shift in (3, -1, 70)
    println(walk(xs, rises, shift), " ", walk(Int[], rises, shift))
end

# The conversion of an unsigned word rounds once, and a comparison with a float is exact.
words = UInt64[0, 1, 2^53 + 1, 2^53 + 3, 0x8000000000000400, 0x8000000000000401, 0x8000000000000c00, typemax(UInt64)]
orders(n, x) = (n < x, n <= x, x < n, x <= n)
for _ in 1:300
    map(n -> orders(n, Float64(n)), words)
end
foreach(n -> println(Float64(n), orders(n, Float64(n)), orders(n, NaN)), words)
println(issorted(reverse(xs); rev = true), issorted(xs; rev = true), 7 in xs, 41 in xs, 41 in [1, missing])
