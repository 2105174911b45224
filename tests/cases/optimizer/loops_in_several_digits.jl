# Loops over Cartesian indices and products become nests, and short ones are unrolled. Each visits what it did before.
function visit(items)
    code = 0
    for item in items
        code = 31code + sum(Tuple(item)) * first(Tuple(item))
        code % 1009 == 0 && break
    end
    return code
end
function weigh(a)
    total, position = 0, 0
    for x in a
        total += x * (position += 1)
    end
    return total
end
function neighbours(grid, i, j)
    total = 0
    for (di, dj) in ((0, 1), (1, 0), (0, -1), (-1, 0))
        checkbounds(Bool, grid, i + di, j + dj) || continue
        total += grid[i+di, j+dj]
    end
    for di in 0:1, dj in 0:2
        total += grid[i+di, j+dj]
    end
    return total
end

cube = reshape(collect(1:6000), 10, 20, 30)
for box in ((1:0, 1:3), (1:3, 1:0), (5:5, 1:900), (2:70, 3:50), (9:-2:1, 1:30, 4:19))
    println(visit(CartesianIndices(box)), " ", visit(Iterators.product(box...)))
end
println(weigh(view(cube, 2:9, :, 3:29)), " ", weigh(view(cube, 3, 20:-1:1, :)), " ", weigh(view(cube, 1:0, :, 1)))
grid = cube[:, :, 2]
println(sum(neighbours(grid, i, j) for _ in 1:20 for i in 1:9 for j in 1:18))
println(try neighbours(grid, 9, 19) catch e e.i end)

println([i + j for i in 1:2, j in [0.5, 1]], [i == j == 2 ? "x" : i * j for i in 1:3, j in 1:2, _ in 1:2])
println([i for i in 1:0, j in 1:2], [i + j > 3 ? 0.5 : 1 for i in 3:-1:1, j in 0:1])
println((1:3) .^ 2 .+ [1.5 2] .^ 3, [2, 3] .^ 0, ["a"] .^ 2, view([1 2; 3 4], :, 1:2) .* [10, 20]' .+ [1 2])
steps = 10:-3:-2
println([try steps[i] catch e typeof(e) end for i in (0, 1, 5, 6, typemax(Int), typemin(Int))])
println(findmin([2.0 0.0; -0.0 -0.0]), findmax([0.0, NaN, 3.0, NaN]), findmin([1.0, NaN, -1.0]), findmax([-0.0, 0.0]))
