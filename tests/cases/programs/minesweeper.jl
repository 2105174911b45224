# Annotates a board, reads digits from a picture, and searches a grid of letters.
function annotate(board)
    (isempty(board) || isempty(board[1])) && return board
    mines = [row[j] == '*' for row in board, j in eachindex(board[1])]
    R = CartesianIndices(mines)
    lo, hi, step = first(R), last(R), oneunit(first(R))
    counts = map(I -> mines[I] ? '*' : (n = count(mines[max(lo, I - step):min(hi, I + step)]); n == 0 ? ' ' : Char('0' + n)), R)
    mapslices(String, counts; dims=2)[:]
end
foreach(println ∘ repr, annotate([" *  * ", "  *   ", "    * "]))

const FONT = [" _     _  _ ", "| |  | _| _|", "|_|  ||_  _|"]
glyphs(rows) = [prod(row[i:i+2] for row in rows) for i in 1:3:length(rows[1])]
const DIGITS = Dict(g => d - 1 for (d, g) in enumerate(glyphs(FONT)))
println(join(get.([DIGITS], glyphs([" _  _    ", " _||_   |", " _||_|  |"]), '?')))

grid = hcat(map(collect, split("MMMSXXMASM MSAMXMSMSA AMXSXMAAMM MSAMASMSMX XMASAMXAMM"))...)
directions = filter(!iszero, CartesianIndices((-1:1, -1:1)))
println(sum(join(get(grid, I + k * d, '.') for k in 0:3) == "XMAS" for I in keys(grid), d in directions))
lines = [join.(eachrow(grid)); join.(eachcol(rotl90(grid)))]
println(sum(count.(r"XMAS|SAMX", lines; overlap=true)))

function spiral(n)
    m = Matrix{Int}(undef, 0, 0)
    fill_in(rows, cols, start) = cols == 0 ? zeros(Int, rows, 0) : vcat((start:start+cols-1)', rotr90(fill_in(cols, rows - 1, start + cols)))
    n == 0 ? m : fill_in(n, n, 1)
end
show(stdout, "text/plain", spiral(4)); println()
println(spiral(0), " ", spiral(2) == [1 2; 4 3])
