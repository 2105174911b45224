# Concatenating, repeating and rearranging.
using LinearAlgebra
include("support/outcome.jl")

const v = [3, 1, 4, 1, 5]
const A = [1 2 3; 4 5 6]
const T3 = reshape(collect(1:24), 2, 3, 4)

@outcome hcat(1, 2)
@outcome vcat()
@outcome vcat(1, "a")
@outcome vcat([1], 2.5)
@outcome vcat(trues(1), falses(1))
@outcome vcat([], [1])
@outcome vcat(Int[], Int[])
@outcome vcat("a", ["b"])
@outcome vcat((1, 2), (3, 4))
@outcome hcat(v...)
@outcome hcat([1, 2], [3, 4], [5, 6])'
@outcome [A;A]
@outcome [A A]
@outcome [1 2;3 4.5]
@outcome ["a" 1;2 3]
@outcome [A [7;8];1 2 3 4]
@outcome [zeros(Int, 0, 3);A]
@outcome [v';v']
@outcome [[1 2];[3 4]]
@outcome [1;2;;3;4;;;5;6;;7;8]
@outcome [1 2;3 4;;;5 6;7 8]
@outcome [[1, 2];;[3, 4]]
@outcome [1 2;;;3 4]
@outcome Int[1 2;3 4]
@outcome Float64[1;2]
@outcome Float64[v;1]
@outcome cat(A, A, dims=3)
@outcome cat([1], [2], dims=(1, 2))
@outcome cat(1, 2, dims=1)
@outcome stack([[1, 2], [3, 4]])
@outcome stack(["ab", "cd"], dims=1)
@outcome stack([(1, 2), (3, 4)])
@outcome stack(x->[x, 2x], 1:3)
@outcome stack(eachrow(A))
@outcome repeat([1 2], 2, 2)
@outcome repeat([1, 2], inner=2, outer=2)
@outcome repeat(1:2, 2)
@outcome repeat(A, inner=(1, 2))
@outcome repeat([[1]], 2)
@outcome repeat(trues(1), 2)
@outcome reshape(A, :)
@outcome reshape(v, 1, :)
@outcome reshape(A, 4, :)
@outcome vec(1:3)
@outcome permutedims(A)
@outcome permutedims(["a", "b"])
@outcome permutedims(T3, (2, 1, 3))[:, :, 1]
@outcome permutedims(A, [2, 1])
@outcome transpose(A)
@outcome A'
@outcome v'
@outcome copy(A')
@outcome collect(v')
@outcome v'*v
@outcome v*v'
@outcome A*A'
@outcome A'*[1, 2]
@outcome circshift(v, 2)
@outcome circshift(1:5, -1)
@outcome circshift(A, (1, 1))
@outcome circshift!([1, 2, 3], 1)
@outcome reverse(A, dims=2)
@outcome reverse((1, 2))
@outcome reverse("abc")
@outcome rotr90(A, 2)
@outcome dropdims(sum(A, dims=1), dims=1)
@outcome selectdim(A, 2, 1)
@outcome (vec(1), vec([1 2]))
@outcome (reshape(v, 5, 1, 1)|>size, reshape(A, Val(1)))
@outcome (reshape(A, (3, :)), reshape(A, axes(A')))
@outcome reshape("ab", 1, 2)
@outcome (hvcat(2, 1, 2, 3, 4), hvcat((1, 2), [1 2], 3, 4))
@outcome (cat(v, v, dims=Val(2))|>size, cat([1], [2], dims=3))
@outcome (vcat(1:2, [0.5]), vcat('a', "b"), vcat(nothing, 1), vcat(Set([1]), 1))
@outcome (hcat("a", "b"), hcat([1], 2.5), hcat(1:2, 3:4))
@outcome [A;1:3]
@outcome [A 1]
@outcome ([A I], [I A]|>size, [A;I]|>size)
@outcome (stack([1 2;3 4]|>eachcol, dims=1), stack(1:2))
@outcome stack([[1], [2.5]])
@outcome stack([[1], [2, 3]])
@outcome stack(zip(1:2, 3:4))
@outcome (repeat([1, 2], outer=[1, 2]), repeat([1 2], inner=[2, 1]), repeat(["a"], 2), repeat([1], 2, 1, 1))
@outcome repeat([1], -1)
@outcome repeat((1, 2), 2)
@outcome (reverse(A, dims=(1, 2)), reverse(v, 2), reverse!(copy(A)))
@outcome (reverse(1=>2), reverse(view(v, 1:2)), reverse(v'))
@outcome (rotl90(["a" "b"]), rot180(trues(1, 2)))
@outcome (circshift(A, 1)==circshift(A, [1, 0]), circshift(trues(2), 1), circshift('a':'c', 1))
