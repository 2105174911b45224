# tiers: auto
# Arrays that are too long for one step of a sort or a copy.
scrambled(n, range) = [(i * 2654435761) % range - range ÷ 2 for i in 1:n]

for items in (scrambled(700_000, 1_000_003), scrambled(700_000, 3), [fill(1, 600_000); 0], collect(600_000:-1:1))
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
