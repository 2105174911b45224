# Mazes as dictionaries of complex numbers and as matrices.
lines = split("""
#######
#S..#.#
#.#.#.#
#.#..E#
#######""", '\n')
maze = Dict(complex(x, y) => c for (y, l) in enumerate(lines) for (x, c) in pairs(l) if c != '#')
start, goal = (findfirst(==(c), maze) for c in "SE")
dist = Dict(start => 0)
frontier = [start]
for p in frontier, q in p .+ im .^ (0:3)
    if q in keys(maze) && !haskey(dist, q)
        dist[q] = dist[p] + 1
        push!(frontier, q)
    end
end
println(dist[goal], " ", extrema(real, keys(maze)), " ", maximum(values(dist)), " ", length(frontier))
grid = [get(dist, x + y * im, -1) for y in 2:4, x in 2:6]
display(grid)
function regions(mask)
    label = zeros(Int, axes(mask))
    for seed in findall(mask)
        label[seed] == 0 || continue
        id, stack = maximum(label) + 1, [seed]
        while !isempty(stack)
            p = pop!(stack)
            (p ∈ CartesianIndices(mask) && mask[p] && iszero(label[p])) || continue
            label[p] = id
            append!(stack, [p] .+ CartesianIndex.([0, 0, 1, -1], [1, -1, 0, 0]))
        end
    end
    label
end
labels = regions(grid .< 0)
println(labels, " ", sort([sum(labels .== k) for k in 1:maximum(labels)]; rev=true), " ", CartesianIndex.(Tuple.(findall(==(2), labels))))
lo, hi = extrema(findall(>(0), labels))
println(labels[lo:hi], " ", LinearIndices(labels)[hi], " ", (hi - lo).I, " ", [I for I in lo:hi if I[1] == I[2]])
