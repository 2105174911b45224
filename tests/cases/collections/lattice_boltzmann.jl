# Fields of three dimensions updated with broadcasts and views.
const C = [0 1 0 -1 0; 0 0 1 0 -1]
const W = [1 / 3; fill(1 / 6, 4)]
nx, ny = 6, 4
ρ = ones(nx, ny)
ρ[3:4, 2:3] .+= 0.5
f = ρ .* reshape(W, 1, 1, :)
for step in 1:5
    density = sum(f; dims=3)
    @. f += (density * $reshape(W, 1, 1, 5) - f) / 0.8
    for (k, c) in enumerate(eachcol(C))
        f[:, :, k] = circshift(f[:, :, k], c)
    end
end
display(round.(reduce(+, eachslice(f, dims=3))', digits=3))
println(sum(f) ≈ sum(ρ), " ", size(reshape(f, :, 5) * C'), " ", Tuple(argmax(f))[3], " ", axes(f, 3), " ", strides(f))
u = zeros(5, 5)
u[1, :] .= 100
inner = CartesianIndices(u)[2:end-1, 2:end-1]
dx, dy = CartesianIndex(1, 0), CartesianIndex(0, 1)
for _ in 1:100
    u[inner] = (u[inner.+dx] + u[inner.-dx] + u[inner.+dy] + u[inner.-dy]) / 4
end
println(round.(u[2:4, 3], digits=3))
buffers = ntuple(_ -> zeros(Float32, 2), 2)
fill!.(buffers, (1, 2))
copyto!(buffers[1], buffers[2])
broadcast!(*, buffers[2], buffers...)
println(buffers, " ", map!(sqrt, similar(buffers[2]), buffers[2]), " ", sum!(zeros(1, 5), u) ≈ sum(u, dims=1))
