# typed: dynamic programming over a matrix, and over one row of it.

function random_bases(seed, n)
    bases = Vector{UInt8}(undef, n)
    for i in 1:n
        seed = seed * 48271 % 2147483647
        bases[i] = seed % 4
    end
    return bases
end

function edit_distance(a, b)
    table = zeros(Int, length(a) + 1, length(b) + 1)
    table[:, 1] = 0:length(a)
    table[1, :] = 0:length(b)
    for j in eachindex(b), i in eachindex(a)
        cost = a[i] == b[j] ? 0 : 1
        table[i+1, j+1] = min(table[i, j+1] + 1, table[i+1, j] + 1, table[i, j] + cost)
    end
    return table[end, end]
end

function knapsack(items, capacity)
    best = zeros(Int, capacity + 1)
    for (weight, value) in items
        for room in capacity:-1:weight
            best[room+1] = max(best[room+1], best[room-weight+1] + value)
        end
    end
    return best[end]
end

function main()
    println(sum(edit_distance(random_bases(k, 400), random_bases(k + 1000, 400)) for k in 1:250))
    items = [(k * 37 % 211 + 5, k * 91 % 503) for k in 1:1500]
    println(knapsack(items, 40_000))
end

main()
