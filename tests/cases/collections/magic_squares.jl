# Squares built from blocks, and tables printed from them.
using LinearAlgebra
function magic(n)
    p = 1:n
    isodd(n) && return n * mod.(p .+ (p' .- (n + 3) ÷ 2), n) .+ mod.(p .+ (2p' .- 2), n) .+ 1
    J = div.(p .% 4, 2)
    K = J' .== J
    M = collect(reshape(1:n^2, n, n)')
    M[K] .= n^2 + 1 .- M[K]
    M
end
ismagic(M) = allequal([sum(M, dims=1)[:]; sum(M, dims=2)[:]; tr(M); tr(rotl90(M))])
display(magic(4))
println(ismagic.(magic.([3, 4, 5, 8])), " ", rank(magic(4)), " ", triu(magic(3), 1))
hadamard(k) = k == 0 ? ones(Int, 1, 1) : (H = hadamard(k - 1); [H H; H -H])
println(hadamard(2), hadamard(3) * hadamard(3)' == 8I, " ", [zeros(Int, 2, 2) I; -I zeros(Int, 2, 2)])
carpet = foldl(kron, fill([1 1 1; 1 0 1; 1 1 1], 2))
print(join(join.(eachrow(map(x -> " #"[x+1], carpet[1:3, :]))), "\n"), "\n")
for row in eachrow((1:3) * (1:6)')
    println(join(lpad.(row, 3)))
end
zigzag(n) = (M = zeros(Int, n, n); M[sort(vec(CartesianIndices(M)), by=I -> (s = sum(I.I); (s, isodd(s) ? I[1] : I[2])))] = 0:n^2-1; M)
println(zigzag(3), [binomial(i + j, i) for i = 0:2, j = 0:2], hcat([circshift(1:3, k) for k in 0:2]...))
function strassen_like(A, B)
    size(A) == (1, 1) && return A * B
    h = size(A, 1) ÷ 2
    blocks(X) = [X[r, c] for r in (1:h, h+1:2h), c in (1:h, h+1:2h)]
    C = blocks(A) * blocks(B)
    hvcat((2, 2), permutedims(C)...)
end
println(strassen_like(magic(4), magic(4)) == magic(4)^2)
