# `@simd` visits what the plain loop visits, in the same order.
function visited(items)
    seen = []
    @simd for item in items
        push!(seen, item)
    end
    return seen
end

box = CartesianIndices((2:4, 1:2, 0:1))
sources = (1:3, [5, 6], box, CartesianIndices((0, 2)), CartesianIndices((2, 0)), CartesianIndices((1:2:5, 1:2)),
    CartesianIndices((2:3, 5:-2:1)), CartesianIndices((3,)), view(box, 2:11), view(box, 5:5), view(box, 3:2))
println([visited(items) == vec(collect(items)) for items in sources])
println([visited(part) == collect(part) for part in Iterators.partition(box, 5)])

function inner(a, b)
    total = zero(eltype(a))
    @inbounds @simd for i in eachindex(a, b)
        total += a[i] * b[i]
    end
    return total
end

grid = reshape(collect(1.0:4000.0), 40, 100)
part = view(grid, 2:39, 3:90)
println(inner(grid, grid), " ", inner(part, part), " ", inner(view(grid, :, 2:5), view(grid, :, 3:6)))

# An evenly spaced view takes a linear index.
cube = reshape(collect(1:60), 3, 4, 5)
for v in (view(cube, :, 2:3, 4), view(cube, 2, :, 2:4), view(cube, :, :, 2:3), view(vec(cube), :, :))
    println([v[i] for i in 1:length(v)] == [v[i] for i in vec(CartesianIndices(v))])
end

hyper = reshape(collect(1:24), 2, 3, 2, 2)
hyper[2, 1, 2, 1] = 100.0
println(hyper[2, 1, 2, 1], " ", hyper[1, 3, 2, 2, 1], " ", cube[1, 2, 3, 1])
println(try hyper[1, 4, 1, 1] catch problem typeof(problem) end)
