# Tables for knapsack, common subsequences, coins and matrix chains.
function knapsack(items, cap)
    dp = zeros(Int, length(items) + 1, cap + 1)
    for (i, (w, v)) in enumerate(items), c in 0:cap
        dp[i+1, c+1] = w > c ? dp[i, c+1] : max(dp[i, c+1], dp[i, c+1-w] + v)
    end
    dp[end, end], dp[end, :]
end
println(knapsack([(1, 1), (3, 4), (4, 5), (5, 7)], 7))
function change(coins, target)
    best = Vector{Union{Nothing,Vector{Int}}}(nothing, target + 1)
    best[1] = []
    for t in 1:target
        options = [[best[t-c+1]..., c] for c in coins if c <= t && !isnothing(best[t-c+1])]
        isempty(options) || (best[t+1] = argmin(length, options))
    end
    best[end]
end
println(change([4, 5, 21], 63), change([5, 10], 3))
function lis(v)
    tails = empty(v)
    for x in v
        i = searchsortedfirst(tails, x)
        i > lastindex(tails) ? push!(tails, x) : setindex!(tails, x, i)
    end
    tails
end
println(lis([10, 9, 2, 5, 3, 7, 101, 18]))
triangle = [[3], [7, 4], [2, 4, 6], [8, 5, 9, 3]]
println(foldr((row, below) -> row + max.(below[1:end-1], below[2:end]), triangle) |> only)
heights = [0, 1, 0, 2, 1, 0, 1, 3, 2, 1, 2, 1]
println(sum(min.(accumulate(max, heights), reverse(accumulate(max, reverse(heights)))) - heights))
const memo = Dict{Tuple{Int,Int},BigInt}()
paths(m, n) = get!(memo, (m, n)) do
    m == 0 || n == 0 ? 1 : paths(m - 1, n) + paths(m, n - 1)
end
println(paths(40, 40), " ", length(memo))
d = Matrix{Int}(undef, 4, 5)
d[:, 1] = 0:3
d[1, :] = 0:4
for (j, b) in enumerate("cart"), (i, a) in enumerate("cat")
    d[i+1, j+1] = minimum([d[i, j+1] + 1, d[i+1, j] + 1, d[i, j] + (a != b)])
end
display(d)
