# Series with gaps, windows and ranks.
using Statistics
temps = [12.5, missing, 14.0, 13.5, missing, 17.0, 16.5, 11.0]
known = collect(skipmissing(temps))
println(sum(temps), " ", maximum(skipmissing(temps)), " ", findmax(skipmissing(temps)), " ", findall(>(14), skipmissing(temps)), " ", eltype(known))
filled = accumulate((last, x) -> coalesce(x, last), temps)
println(filled, " ", replace(temps, missing => NaN), " ", temps .> 14, " ", filter(!ismissing, temps)[1:2], " ", isequal(temps, copy(temps)), " ", temps == temps)
println(any(temps .> 16), " ", all(temps .> 10), " ", temps[.!ismissing.(temps)] == known, " ", diff(temps)[1:3], " ", unique(temps)[1:3])
ema(v, α) = accumulate((s, x) -> α * x + (1 - α) * s, v)
println(ema([1, 2, 4, 8], 0.5), " ", round.((known .- mean(known)) / std(known), digits=2))
prices = [100, 104, 99, 108, 103, 111]
returns = prices[2:end] ./ prices[1:end-1] .- 1
println(round.(100returns, digits=1), " ", round(prod(1 .+ returns), digits=6), " ", maximum(accumulate(max, prices) .- prices), " ", sign.(diff(prices)))
println(map(mean, Iterators.partition(prices, 4)), " ", sortperm(sortperm(prices)), " ", median.(view.(Ref(prices), range.(1:4, 3:6))))
weekly = reshape(prices, 2, :)
println(vec(mean(weekly, dims=1)), " ", extrema(weekly, dims=2), " ", findmin(weekly, dims=2), " ", quantile(prices, 0:0.25:1))
M = [1 missing; 3 4]
println(sum(M, dims=1), " ", map(sum ∘ skipmissing, eachcol(M)), " ", M * [1, 1], " ", convert(Matrix{Int}, coalesce.(M, 0)))
slots = Vector{Union{Nothing,String}}(nothing, 3)
slots[findfirst(isnothing, slots)] = "a"
println(slots, something.(slots, "-"), filter(!isnothing, slots), count(isnothing, slots))
