# Matrices that are large enough for the kernels give what the definitions give.
# tiers: auto interp
using LinearAlgebra, Statistics

a = [Float64((7i^2 + 3j^2 + i * j) % 11) for i in 1:70, j in 1:9]
v = Float64.(1:70)
println(a' * v == [sum(a[:, j] .* v) for j in 1:9], " ", v' * a == (a' * v)', " ", transpose(a) * view(v, :) == a' * v)

upper = UpperTriangular(a[1:9, :] + 20I)
println(upper * (upper \ v[1:9]) ≈ v[1:9], " ", try [1.0 2; 0 0] \ [1, 2] catch problem; problem end)

println(cov(a) ≈ [cov(x, y) for x in eachcol(a), y in eachcol(a)], " ", issymmetric(cov(a)), " ", cov(a'; dims = 2) ≈ cov(a))
println(cor(a) ≈ [cor(x, y) for x in eachcol(a), y in eachcol(a)], " ", issymmetric(cor(a)), " ", all(isone, diag(cor(a))))
println(cov([1 2; 3 5im])[1, 2], " ", cov([1, 3], [1 2; 3 6]) == [2 4], " ", cov([1//1 2; 2 5]))

f = svd(a)
println(f.U * Diagonal(f.S) * f.Vt ≈ a, " ", f.U' * f.U ≈ I)
