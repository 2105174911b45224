# Three dimensions: droplets, reductions and rotations.
cubes = [(2, 2, 2), (1, 2, 2), (3, 2, 2), (2, 1, 2), (2, 3, 2), (2, 2, 1), (2, 2, 3), (2, 2, 4)]
space = falses((maximum(getindex.(cubes, d)) + 2 for d in 1:3)...)
for c in cubes
    space[(c .+ 1)...] = true
end
println(sum(d -> count(!iszero, diff(space; dims=d)), 1:3))
display(dropdims(sum(space, dims=3), dims=3))
println(map(count, eachslice(space, dims=3)), " ", findlast(space), " ", size(permutedims(space, (3, 1, 2))))
offsets = [Tuple(d) for d in CartesianIndices(ntuple(_ -> -1:1, 3)) if sum(abs, Tuple(d)) == 1]
S = Set(cubes)
println(sum(c .+ d ∉ S for c in S, d in offsets), " ", reduce((a, b) -> max.(a, b), cubes), " ", extrema.(collect(zip(cubes...))))
image = reshape(UInt8.(0:17), 3, 2, 3)
display(image[:, :, 1:2])
gray = sum(image .* reshape([0.25, 0.5, 0.25], 1, 1, :), dims=3)[:, :, 1]
println(gray, " ", image[end, end, :], " ", maximum(image, dims=(1, 2))[:], " ", cat(gray, gray; dims=3) |> size)
layers = reshape(parse.(Int, collect("0222112222120000")), 2, 2, :)
println(mapslices(px -> px[findfirst(!=(2), px)], layers, dims=3)[:, :, 1]')
