# A grid of digits, with neighbours found through Cartesian indices.
lines = ["5483143", "2745854", "5264556", "6141336", "6357385"]
grid = permutedims(hcat([parse.(Int, collect(l)) for l in lines]...))
function step!(g)
    R = CartesianIndices(g)
    I1, Iend = first(R), last(R)
    g .+= 1
    flashed = falses(axes(g))
    while (I = findfirst((g .> 9) .& .!flashed)) !== nothing
        flashed[I] = true
        g[max(I1, I - oneunit(I)):min(Iend, I + oneunit(I))] .+= 1
    end
    g[flashed] .= 0
    count(flashed)
end
println(sum(step!(grid) for _ in 1:10))
foreach(row -> println(join(row)), eachrow(grid))
const DIRS = CartesianIndex.([(0, 1), (1, 0), (0, -1), (-1, 0)])
lows = filter(CartesianIndices(grid)) do p
    all(get(grid, p + d, 10) > grid[p] for d in DIRS)
end
@show lows grid[lows]
@show extrema(grid) argmax(grid) findall(==(maximum(grid)), grid)
