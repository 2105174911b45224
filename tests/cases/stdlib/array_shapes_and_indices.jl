# Indices, strides and shapes of arrays and of lazy broadcasts, at their edges.
attempt(f) = try f() catch e typeof(e) end
println(@. [Int8, String] <: Real)
println(@. [Int8, Any] >: Real)

a = [11 13; 12 14]
println(sizeof(view(zeros(10, 10), 1:3, 2:6)), " ", reverseind([1, 2, 3], 1))
cube = zeros(3, 5, 8)
println(stride(view(cube, :, :, :), 4), " ", stride(view(cube, 1:2, 1:2:5, 1), 3), " ", stride(view(cube, 1:2:3, 1, 1), 2))
println(stride(view(cube, 3:-1:1, 1:2, 1), 3), " ", stride(PermutedDimsArray(cube, (3, 1, 2)), 4))
println(repr(zero([1.5, missing])), " ", repr(zero([missing])))
println([x for (_, x) in pairs(IndexLinear(), a)], " ", Base.rest(a'))
println(IndexStyle(a, a), " ", IndexStyle(a, a'), " ", eachindex(IndexLinear(), a, a'))
println(attempt(() -> eachindex(IndexCartesian(), a, vec(a))))
println(get(a, 3:6, 0), " ", get(a, (0:2, 2:3), -1.0))

box = CartesianIndices((2:5, 3:6))
println(box[CartesianIndices((2:3, 1:2))], " ", view(box, CartesianIndices((1:1, 2:2))))
println(+CartesianIndex(1, 2), " ", CartesianIndex{3}(4, 5), " ", CartesianIndices(CartesianIndex(2, 3)))
println(CartesianIndex{2}(0x01, 2), " ", attempt(() -> CartesianIndex{1}(1, 2)))

println(eachrow(a) isa AbstractSlices, " ", mapslices(sum, a; dims = (2, 2)))
println(attempt(() -> eachslice(copy(a); dims = 2, drop = false)[2, 1] = [0, 0]))
println(attempt(() -> repeat(a; inner = (2, 2), outer = 2)), " ", repeat(a; outer = 2))
println(attempt(() -> sum!(zeros(2, 3), ones(3, 2))), " ", attempt(() -> BitVector([true false])))
println(deleteat!([1], false:false), " ", deleteat!([1, 2], false:true))

lazy = Broadcast.broadcasted(+, a, Broadcast.broadcasted(*, (1, 2), 10))
lazy = Broadcast.instantiate(lazy)
println(collect(lazy), " ", [2x for x in lazy], " ", sum(lazy; dims = 1, init = 0), " ", ndims(typeof(lazy)))
