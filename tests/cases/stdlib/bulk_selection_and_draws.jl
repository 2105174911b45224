# Filling an array draws what single calls draw, and leaves the generator where they leave it.
using Random
for T in (Float64, UInt64)
    bulk, single = Xoshiro(3), Xoshiro(3)
    println(T, " ", rand(bulk, T, 7) == [rand(single, T) for _ in 1:7], " ", bulk == single)
end

# A selection from an array with linear indices, by each kind of row.
grid = reshape(1:24, 4, 3, 2)
println(grid[2:3, 2, :], grid[[4, 1], [3], 2], grid[[true, false, false, true], :, 1], grid[[1 2; 3 4], 1, 2])
println((1.0:3.0)[:, 1], view(collect(reshape(1:120, 40, 3)), :, 2:3)[3:36, 2] == 83:116)

println(0xff > 254.5, " ", Int32(16777217) == 16777216.0f0, " ", Int16(-3) <= NaN32, " ", typemax(UInt32) < 4294967295.5)

# Keys that only rise or only fall need no sorting, but equal ones keep their order.
for keys in ([1, 2, 5], [5, 2, 1], [2, 2, 1], [0.0, -0.0], [NaN, 1.0], Int[])
    println(sortperm(keys), sortperm(keys; rev = true))
end
