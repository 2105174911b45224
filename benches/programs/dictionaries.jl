# dynamic: a memo with integer keys, and the game of life on a set of points.

function collatz_length(memo, n)
    n == 1 && return 1
    haskey(memo, n) && return memo[n]
    return memo[n] = 1 + collatz_length(memo, iseven(n) ? n ÷ 2 : 3n + 1)
end

function next_generation(alive)
    neighbours = Dict{Tuple{Int,Int},Int}()
    for (x, y) in alive, dx in -1:1, dy in -1:1
        dx == 0 && dy == 0 && continue
        point = (x + dx, y + dy)
        neighbours[point] = get(neighbours, point, 0) + 1
    end
    return Set(point for (point, n) in neighbours if n == 3 || (n == 2 && point in alive))
end

function main()
    longest = 0
    for _ in 1:8
        memo = Dict{Int,Int}()
        longest += maximum(n -> collatz_length(memo, n), 1:100_000) + length(memo)
    end
    println(longest)

    acorn = Set([(1, 0), (3, 1), (0, 2), (1, 2), (4, 2), (5, 2), (6, 2)])
    for _ in 1:2000
        acorn = next_generation(acorn)
    end
    println(length(acorn))
end

main()
