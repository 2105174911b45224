# tiers: auto
# Arrays that are too long for one step of the sort.
scrambled(n, range) = [(i * 2654435761) % range - range ÷ 2 for i in 1:n]

for items in (scrambled(700_000, 1_000_003), scrambled(700_000, 3), [fill(1, 600_000); 0], collect(600_000:-1:1))
    sorted = sort(items)
    println(issorted(sorted), " ", sum(sorted) == sum(items), " ", sorted[1], " ", sorted[end ÷ 2], " ", sorted[end])
end

floats = sort([NaN; scrambled(600_000, 1001) ./ 8; -0.0; -Inf])
println(issorted(floats), " ", floats[[1, 2, end ÷ 2, end - 1, end]])

words = sort(string.(scrambled(150_000, 50_021)))
println(issorted(words), " ", words[[1, end ÷ 2, end]])
