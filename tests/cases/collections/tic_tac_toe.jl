# Game search over immutable boards used as dictionary keys.
using LinearAlgebra: diag
lines(b) = [collect(eachrow(b)); collect(eachcol(b)); [diag(b), diag(reverse(b, dims=2))]]
winner(b) = (i = findfirst(l -> abs(sum(l)) == 3, lines(b)); i === nothing ? 0 : sign(sum(lines(b)[i])))
const cache = Dict{Matrix{Int8},Int}()
function minimax(b, player)
    haskey(cache, b) && return cache[b]
    w = winner(b)
    (w != 0 || 0 ∉ b) && return w
    scores = map(findall(==(0), b)) do cell
        minimax(setindex!(copy(b), player, cell), -player)
    end
    cache[b] = player * maximum(player * scores)
end
board = Int8[1 0 0; 0 -1 0; 0 0 1]
println(minimax(board, -1), " ", length(cache), " ", board)
display(getindex.(Ref(['O', '.', 'X']), board .+ 2))
function slide(start)
    goal, seen, frontier, depth = (1, 2, 3, 4, 5, 0), Set([start]), [start], 0
    while goal ∉ frontier
        frontier = [Base.setindex(Base.setindex(s, s[j], z), 0, j) for s in frontier for z in (findfirst(iszero, s),)
                    for j in ((2, 4), (1, 3, 5), (2, 6), (1, 5), (2, 4, 6), (3, 5))[z]]
        frontier = setdiff(frontier, seen)
        union!(seen, frontier)
        depth += 1
    end
    depth
end
println(slide((4, 1, 2, 5, 0, 3)))
function merge_left(row)
    tiles = filter(!iszero, row)
    i = 1
    while i < length(tiles)
        tiles[i] == tiles[i+1] && (tiles[i] += popat!(tiles, i + 1))
        i += 1
    end
    [tiles; zeros(Int, length(row) - length(tiles))]
end
println(stack(merge_left, eachrow([2 2 0 4; 0 4 4 4]); dims=1))
