# Search with generators, masks and early exits.
function queens(n, placed=Int[])
    length(placed) == n && return [placed]
    safe(c) = all(((r, q),) -> q != c && abs(q - c) != length(placed) + 1 - r, enumerate(placed))
    reduce(append!, (queens(n, [placed; c]) for c in 1:n if safe(c)); init=Vector{Int}[])
end
solutions = queens(6)
println(solutions, " ", map(length ∘ queens, 1:7))
board = Matrix{String}(undef, 6, 6)
fill!(board, ".")
setindex!.(Ref(board), "Q", 1:6, first(solutions))
println(join(map(r -> join(r, ' '), eachrow(board)), '\n'))
moves = [(a, b) for a = -2:2, b = -2:2 if abs(a * b) == 2]
function tour(n)
    visited = zeros(Int, n, n)
    free(p) = filter(q -> get(visited, q, 1) == 0, map(m -> p .+ m, moves))
    p = (1, 1)
    for k in eachindex(visited)
        visited[p...] = k
        isempty(free(p)) && break
        p = argmin(length ∘ free, free(p))
    end
    visited
end
display(tour(5))
towers = Dict(zip("ABC", [collect(3:-1:1), Int[], Int[]]))
hanoi(n, a, b, c) = n == 0 ? [] : [hanoi(n - 1, a, c, b)..., a => c, hanoi(n - 1, b, a, c)...]
foreach(((a, c),) -> push!(towers[c], pop!(towers[a])), hanoi(3, "ABC"...))
println(towers['C'], hanoi(2, :a, :b, :c))
