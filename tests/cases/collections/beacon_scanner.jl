# Rotations as small integer matrices, and vectors as keys.
using LinearAlgebra
Rx, Ry = [1 0 0; 0 0 -1; 0 1 0], [0 0 1; 0 1 0; -1 0 0]
group = Set([Matrix{Int}(I, 3, 3)])
while true
    n = length(group)
    union!(group, [R * G for R in (Rx, Ry) for G in group])
    length(group) == n && break
end
rotations = sort(collect(group); by=vec)
println(length(rotations), " ", all(R -> det(R) ≈ 1 && R' == inv(R), rotations), " ", rotations[1], " ", sort(unique(tr.(rotations))))
a = [[0, 2, 1], [4, 1, 0], [3, 3, 7], [9, -2, 5]]
b = [Rx * Ry * p + [5, -1, 2] for p in a]
function align(a, b)
    for R in rotations
        votes = Dict{Vector{Int},Int}()
        for p in a, q in Ref(R) .* b
            votes[p-q] = get(votes, p - q, 0) + 1
        end
        n, shift = findmax(votes)
        n == length(a) && return R, shift
    end
end
R, shift = align(a, b)
println(R, shift, " ", Set(eachcol(R * hcat(b...) .+ shift)) == Set(a), " ", maximum(norm(p - q, 1) for p in a, q in a))
moons = [-1 2 4 3; 0 -10 -8 5; 2 -7 8 -1]
velocity = zero(moons)
for _ in 1:10
    velocity .+= dropdims(sum(sign.(reshape(moons, 3, 1, :) .- moons); dims=3); dims=3)
    moons .+= velocity
end
println(sum(abs, moons; dims=1) * sum(abs, velocity; dims=1)')
boxes = [(1:3, 1:3, 1:3), (2:4, 2:4, 0:2)]
println(intersect.(boxes...), " ", prod(length.(intersect.(boxes...))), " ", length(union(CartesianIndices.(boxes)...)))
