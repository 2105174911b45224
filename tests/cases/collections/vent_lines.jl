# Lines drawn into a matrix with Cartesian ranges.
segments = [(0, 4, 4, 4), (4, 0, 0, 4), (2, 0, 2, 4), (3, 4, 1, 4)]
field = zeros(UInt8, 5, 5)
for s in segments
    a, b = CartesianIndex(s[1:2] .+ 1), CartesianIndex(s[3:4] .+ 1)
    d = CartesianIndex(sign.((b - a).I))
    field[[a + k * d for k in 0:maximum(abs.((b - a).I))]] .+= 1
end
display(field')
println(count(≥(2), field), " ", sum(field), " ", sum(field .> 1; dims=1))
lights = zeros(Int, 4, 4)
for (op, r, c) in [(x -> x + 2, 1:3, 2:4), (x -> max(x - 3, 0), 2:4, 1:2)]
    lights[r, c] = op.(lights[r, c])
    map!(identity, view(lights, r, c), lights[r, c])
end
lights[2, :] = circshift(lights[2, :], 1)
println(lights)
