# `cumsum` of many `Float32` stays close to the true sum; the difference is more than the last bits.
# tiers: auto
println(abs(cumsum(fill(0.1f0, 5_000_000))[end] - 500_000) < 10)
