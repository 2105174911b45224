# A cellular automaton on characters, run until it stops changing.
const input = """
L.LL.LL.LL
LLLLLLL.LL
L.L.L..L..
LLLL.LL.LL
L.LL.LL.LL"""
parse_grid(s) = vcat(map(l -> reshape(collect(l), 1, :), readlines(IOBuffer(s)))...)
const NEIGHBOURS = setdiff(CartesianIndices((-1:1, -1:1)), [CartesianIndex(0, 0)])
occupied(g, p) = count(q -> checkbounds(Bool, g, q) && g[q] == '#', p .+ NEIGHBOURS)
function evolve(g)
    map(pairs(IndexCartesian(), g) |> collect) do (p, c)
        c == 'L' && occupied(g, p) == 0 ? '#' : c == '#' && occupied(g, p) ≥ 4 ? 'L' : c
    end
end
let g = parse_grid(input), n = 0
    while (h = evolve(g)) != g
        g, n = h, n + 1
    end
    println(n, " ", sum(g .== '#'), " ", size(g))
    mapslices(r -> println(String(r)), g; dims=2)
    println(findnext(==('#'), g, CartesianIndex(2, 2)), findprev(isequal('.'), g, last(keys(g))), nextind(g, CartesianIndex(5, 1)))
end
