# Statistics of ranges, dates and missing values, and about a given mean.
using Statistics, Dates
attempt(f) = try f() catch e typeof(e) end
println(mean(Float16(12345):Float16(54321)), " ", mean(1:typemax(Int)), " ", mean(1:0), " ", mean(1//2:5//2))
println(mean(0.1:0.1:0.7), " ", mean(1:10), " ", repr(mean(1f0:4f0)), " ", mean(0.1:0.2:1.3))
println(var([1 2; 4 8]; dims = 1, mean = reshape([2.5, 5], 1, 2, 1)), " ", var([1 2; 4 8]; dims = 2, mean = [1.5, 6]))
println(cor([1, missing]), " ", cor([missing]))
println(attempt(() -> quantile([1, NaN, 3], 0.5; sorted = true)))
println(quantile([Date(2023, 9, 2), Date(2023, 9, 6)], 0.5))
println(attempt(() -> quantile([Date(2023, 9, 2), Date(2023, 9, 3)], 0.1)))
println(median(1:10^15), " ", median(9:-2:2), " ", median(1:0), " ", round(var(1:2:2 * 10^9); sigdigits = 12), " ", var(0f0:0.5f0:2f0), " ", var(1//2:2))
println(findfirst(==(10^15), 2:2:10^16), " ", findfirst(==(3), 9:-2:2), " ", findfirst(==(4), 9:-2:2))
