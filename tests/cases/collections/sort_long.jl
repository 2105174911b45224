# tiers: auto
# Arrays that are long enough for other ways of sorting, or too long for one step of a sort or a copy.
scrambled(n, range) = [(i * 2654435761) % range - range ÷ 2 for i in 1:n]

for items in (scrambled(700_000, 1_000_003), scrambled(700_000, 3) .* 10^6, [fill(10^6, 600_000); 0], collect(600_000:-1:1))
    sorted = sort(items)
    println(issorted(sorted), " ", sum(sorted) == sum(items), " ", sorted[1], " ", sorted[end ÷ 2], " ", sorted[end])
end

floats = sort([NaN; scrambled(600_000, 1001) ./ 8; -0.0; -Inf])
println(issorted(floats), " ", floats[[1, 2, end ÷ 2, end - 1, end]])

words = sort(string.(scrambled(150_000, 50_021)))
println(issorted(words), " ", words[[1, end ÷ 2, end]])

# Long copies go in steps too, and may overlap.
for (to, from) in ((1, 4), (4, 1))
    items = collect(1:600_003)
    copyto!(items, to, items, from, 600_000)
    println(items[to:to+599_999] == from:from+599_999)
end

agrees(items) = all((false, true)) do rev
    expected = sortperm(items; rev, by = x -> x)
    sortperm(items; rev) == expected && isequal(sort(items; rev), items[expected])
end

# Integers that lie close together are counted or sorted by their digits, wherever they lie.
for least in (typemin(Int), -5, typemax(Int) - 2^34, typemax(UInt) - UInt(2)^34), range in (1, 2, 1499, 2^11, 2^11 + 1, 2^33, 2^34)
    items = [least + (i * 2654435761^2 & typemax(Int)) % range for i in 1:3000]
    print(agrees(items) ? '.' : 'x')
end
println()
for T in (Int8, UInt16, Int32, UInt32)
    print(agrees(scrambled(2000, 2^40) .% T), " ")
end
println(agrees(Float32[NaN; scrambled(100, 31) ./ 3; -0.0]), " ", agrees([fill(NaN, 50); -NaN]), " ", agrees(fill(~UInt(0), 9)))

# A permutation keeps equal items in their order, in either direction.
for items in ([NaN, 0.0, -NaN, -0.0, Inf, 0.0, NaN, -Inf], [3, typemin(Int), 3, -1, typemax(Int), -1], [~UInt(0), 0x1, 0x1], Int[])
    println(sortperm(items), " ", sortperm(items; rev = true))
end
println(agrees(scrambled(300_000, 100_003)))
