# Adjacency lists, components, topological order, spanning trees and page rank.
using LinearAlgebra
edges = [1 => 2, 1 => 3, 2 => 4, 3 => 4, 4 => 5, 6 => 7]
n = maximum(Iterators.flatten(edges))
adj = [Int[] for _ in 1:n]
for (a, b) in edges
    push!(adj[a], b)
end
indegree = [count(e -> last(e) == v, edges) for v in 1:n]
order, ready = Int[], findall(iszero, indegree)
while !isempty(ready)
    v = pop!(ready)
    push!(order, v)
    indegree[adj[v]] .-= 1
    append!(ready, filter(w -> indegree[w] == 0, adj[v]))
end
@show adj order invperm(order)
A = zeros(Int, n, n)
A[CartesianIndex.(first.(edges), last.(edges))] .= 1
S = A + A'
reach = (S + I)^n .> 0
@show unique(findall.(eachrow(reach))) diag(S^2) issymmetric(S)
L = Diagonal(vec(sum(S, dims=2))) - S
@show round(Int, det(L[2:5, 2:5])) rank(L)
P = S ./ sum(S, dims=1)
ranks = foldl((r, _) -> 0.85P * r .+ 0.15 / n, 1:50, init=fill(1 / n, n))
@show round.(ranks, digits=3) partialsortperm(ranks, 1, rev=true)
parent = collect(1:4)
root(x) = parent[x] == x ? x : (parent[x] = root(parent[x]))
tree = filter(sort([(4, 1, 2), (1, 2, 3), (3, 1, 3), (2, 3, 4), (5, 2, 4)])) do (w, a, b)
    root(a) != root(b) && (parent[root(a)] = root(b); true)
end
@show tree sum(first, tree)
