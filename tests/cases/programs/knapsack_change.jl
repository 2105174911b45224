# Dynamic programming: coins, knapsacks, paths and memoized counts.
function change(coins, target)
    target < 0 && throw(DomainError(target, "negative"))
    best = Union{Nothing,Vector{Int}}[nothing for _ in 0:target]
    best[1] = []
    for t in 1:target, c in coins
        (c > t || isnothing(best[t-c+1])) && continue
        if best[t+1] === nothing || length(best[t-c+1]) + 1 < length(best[t+1])
            best[t+1] = sort([c; best[t-c+1]])
        end
    end
    best[end]
end
println(change([1, 4, 15, 20, 50], 23), change([5, 10], 3), change([1], 0))

function ways(coins, n, ::Type{T}=Int) where {T}
    table = [one(T); zeros(T, n)]
    @inbounds for c in coins, i in c:n
        table[begin+i] += table[begin+i-c]
    end
    last(table)
end
println(ways((1, 2, 5, 10, 20, 50, 100, 200), 200), " ", ways(1:500, 500, BigInt), " ", ways(1:100, 100, Float64), " ", ways(1:300, 300, Int128))

items = [(weight=5, value=10), (weight=4, value=40), (weight=6, value=30), (weight=4, value=50)]
best = zeros(Int, 11)
for item in items
    @views best[item.weight+1:end] .= max.(best[item.weight+1:end], best[1:end-item.weight] .+ item.value)
end
println(best)

triangle = [parse.(Int, split(row)) for row in eachsplit("3\n7 4\n2 4 6\n8 5 9 3", '\n')]
println(foldr((row, below) -> row + max.(below[1:end-1], below[2:end]), triangle)[])

macro memoize(definition)
    call = definition.args[1]
    cache = gensym(:cache)
    esc(quote
        const $cache = Dict{Any,Int}()
        $call = get!(() -> $(definition.args[2]), $cache, ($(call.args[2:end]...),))
    end)
end
@memoize function arrangements(design, towels)
    isempty(design) ? 1 : sum(t -> startswith(design, t) ? arrangements(chopprefix(design, t), towels) : 0, towels)
end
println(arrangements.(split("brwrr gbbr ubwu rrbgbr"), (split("r, wr, b, g, bwu, rb, gb, br", ", "),)))
