# A loop reads every item of a tuple that has over a million.
# tiers: auto
total_length(items) = (total = 0; for item in items; total += length(item); end; total)
println(total_length(Tuple(fill([1, 2], 1_100_000))))
