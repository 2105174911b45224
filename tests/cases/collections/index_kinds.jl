# Indexing with every kind of index.
using LinearAlgebra
include("support/outcome.jl")

const v = [3, 1, 4, 1, 5]
const A = [1 2 3; 4 5 6]
const T3 = reshape(collect(1:24), 2, 3, 4)

@outcome axes(A)
@outcome axes(A, 1)
@outcome keys(v)
@outcome keys(A)
@outcome collect(pairs(v))
@outcome collect(pairs(A))[2]
@outcome eachindex(A')
@outcome eachindex(view(A, :, 1:2))
@outcome eachindex(view(A, 1:1, 1:2))
@outcome A[:, 1:2]
@outcome A[2, :]
@outcome A[:]
@outcome A[[1, 2], [1, 3]]
@outcome A[A.>2]
@outcome A[end, :]
@outcome A[CartesianIndex(1, 2)]
@outcome A[[CartesianIndex(1, 2), CartesianIndex(2, 2)]]
@outcome A[CartesianIndices((1:2, 2:3))]
@outcome A[1, 2, 1]
@outcome A[:, :, 1]
@outcome A[0x01, Int32(2)]
@outcome v[true]
@outcome v[1.0]
@outcome v[[]]
@outcome v[Any[1, 2]]
@outcome v[big(2)]
@outcome v[0x01:0x02]
@outcome v[end:-1:1]
@outcome v[6:5]
@outcome v[(1, 2)]
@outcome T3[:, 2, :]
@outcome T3[2, :, 3]
@outcome T3[CartesianIndex(1, 2), 3]
@outcome T3[A.>2, 1]
@outcome T3[:, :, end]
@outcome sum(T3, dims=(1, 3))
@outcome size(T3[:, 1:1, :])
@outcome (v[end÷2], v[begin+1], A[end, begin], A[end])
@outcome (v[2:end][end], v[[end, 1]], v[min(end, 9)], v[v[end]])
@outcome (v[:, 1], v[:, :], v[1, 1])
@outcome v[1:2, 1:1]
@outcome v[CartesianIndex(2)]
@outcome v[nothing]
@outcome v["a"]
@outcome v[1.0:2.0]
@outcome v[Set([1])]
@outcome v[(i for i in 1:2)]
@outcome v[[1 2;3 4]]
@outcome v[Union{Nothing, Int}[1]]
@outcome v[[true, missing, true, true, true]]
@outcome v[trues(5, 1)]
@outcome A[trues(6)]
@outcome A[:, trues(3)]
@outcome A[[true, false], :]
@outcome A[1, :]'
@outcome A[:, end:-1:1]
@outcome A[2, [1, 1]]
@outcome A[[1], 2]
@outcome A[:, []]
@outcome A[1:0, 1]
@outcome A[3, 1:0]
@outcome A[(1, 2)...]
@outcome A[argmax(A, dims=1)]
@outcome A[findall(>(4), A)]
@outcome A[CartesianIndex()]
@outcome A[[CartesianIndex(1)], 2]
@outcome A[:, [CartesianIndex()], 1]
@outcome reshape(1:8, 2, 2, 2)[[true false;false true], :]
@outcome let T=zeros(Int, 2, 2, 2); T[[true false;false true], 1].=1; T[[true false;false false], 2]=[5]; T end
@outcome (fill(5)[], [5][], [5;;][])
@outcome v[]
