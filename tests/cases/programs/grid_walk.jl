# Walks a grid of characters with complex numbers as positions.
const MAP = """
....#.....
.........#
..........
..#.......
.......#..
..........
.#..^.....
........#.
#.........
......#..."""

lines = readlines(IOBuffer(MAP))
grid = Dict(complex(x, y) => c for (y, line) in enumerate(lines) for (x, c) in enumerate(line))
start = findfirst(==('^'), grid)

function patrol(grid, position, direction=-1im)
    seen = Set{Tuple{Complex{Int},Complex{Int}}}()
    while haskey(grid, position)
        (position, direction) ∈ seen && return nothing
        push!(seen, (position, direction))
        get(grid, position + direction, ' ') == '#' ? (direction *= im) : (position += direction)
    end
    Set(first.(seen))
end

path = patrol(grid, start)
println(start, " ", length(path))
println(count(p -> isnothing(patrol(merge(grid, Dict(p => '#')), start)), setdiff(path, [start])))
xs, ys = extrema(real, path), extrema(imag, path)
for y in range(ys...)
    println(String([x + y * im in path ? '█' : grid[x+y*im] for x in xs[1]:xs[2]]))
end
manhattan(z) = sum(abs, reim(z))
println(maximum(manhattan, path .- start))
matrix = permutedims(reduce(hcat, collect.(lines)))
println(findall(==('#'), matrix)[1:2], " ", stack(lines; dims=1) == matrix)
mandelbrot(c) = foldl((z, _) -> z^2 + c, 1:20; init=zero(c))
for y in 1.0:-0.5:-1.0
    println(join(abs(mandelbrot(complex(x, y))) < 2 ? '*' : ' ' for x in -2.0:0.125:0.5))
end
