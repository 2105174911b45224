# Counting neighbours in a grid of strings.
function annotate(field)
    (isempty(field) || isempty(field[1])) && return field
    grid = reduce(vcat, permutedims.(collect.(field)))
    mines = grid .== '*'
    h, w = size(grid)
    for I in findall(.!mines)
        i, j = Tuple(I)
        n = count(mines[max(1, i - 1):min(end, i + 1), clamp(j - 1, 1:w):clamp(j + 1, 1:w)])
        n > 0 && (grid[I] = '0' + n)
    end
    vec(mapslices(join, grid, dims=2))
end
foreach(println, annotate([" *  * ", "  *   ", "    * ", "   * *"]))
println(annotate([]), annotate([""]), annotate(["*", " "]))
function wordsearch(rows, word)
    g = stack(rows; dims=1)
    dirs = filter(!iszero, CartesianIndices((-1:1, -1:1)))
    [(p.I, d.I) for p in CartesianIndices(g), d in dirs if all(k -> get(g, p + (k - 1) * d, '.') == word[k], eachindex(word))]
end
println(wordsearch(["XMAS", "MM..", "A.A.", "S..S"], "XMAS"))
