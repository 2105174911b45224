# Tables filled along their diagonals.
using LinearAlgebra
dims = [30, 35, 15, 5, 10]
n = length(dims) - 1
cost, cut = zeros(Int, n, n), zeros(Int, n, n)
for len in 1:n-1, i in 1:n-len
    j = i + len
    cost[i, j], k = findmin(k -> cost[i, k] + cost[k+1, j] + prod(dims[[i, k + 1, j + 1]]), i:j-1)
    cut[i, j] = i + k - 1
end
display(UpperTriangular(cost))
println([diag(cut, k) for k in 1:n-1], " ", cost[diagind(cost, 1)], " ", Symmetric(cost)[end, :])
D = [0 2 9; 1 0 6; 15 7 0]
best = fill(Inf, 2^3, 3)
best[2, 1] = 0
for mask in 1:7, u in findall(isfinite, best[mask+1, :]), w in filter(w -> mask >> (w - 1) & 1 == 0, 1:3)
    m = mask | 1 << (w - 1)
    best[m+1, w] = min(best[m+1, w], best[mask+1, u] + D[u, w])
end
println(minimum(best[end, :] + D[:, 1]))
