const PUZZLE = """
    53..7....
    6..195...
    .98....6.
    8...6...3
    4..8.3..1
    7...2...6
    .6....28.
    ...419..5
    ....8..79
    """

box(i) = 3 * fld(i - 1, 3) .+ (1:3)
bit(d) = d == 0 ? 0x0000 : 0x0001 << (d - 1)
@views candidates(g, r, c) = ~mapreduce(bit, |, [g[r, :]; g[:, c]; vec(g[box(r), box(c)])]) & 0x01ff

function solve!(g::AbstractMatrix{<:Integer}, stats = Dict(:guesses => 0))
    empty = findall(iszero, g)
    isempty(empty) && return true, stats
    cell = argmin(I -> count_ones(candidates(g, Tuple(I)...)), empty)
    options = candidates(g, cell.I...)
    while options != 0
        g[cell] = trailing_zeros(options) + 1
        options &= options - one(options)
        stats[:guesses] += 1
        first(solve!(g, stats)) && return true, stats
    end
    g[cell] = 0
    return false, stats
end

grid = permutedims(reduce(hcat, [[c == '.' ? 0 : c - '0' for c in line] for line in eachline(IOBuffer(PUZZLE))]))
solved, stats = solve!(grid)
for (i, row) in enumerate(eachrow(grid))
    println(join((join(part, ' ') for part in Iterators.partition(row, 3)), " | "))
    i in (3, 6) && println("-"^21)
end
println(solved, " ", stats, " ", all(==(45), sum(grid; dims = 1)), " ", all(allunique, eachcol(grid)))
