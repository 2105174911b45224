# Factorizations have Julia's parts, orders, signs and exceptions.
# tiers: auto
using LinearAlgebra

tidy(x) = round.(x; digits = 6) .+ zero(eltype(x))
attempt(f) = try f() catch problem; println(sprint(showerror, problem)) end

const A = [1.0 2 3; 4 5 6; 7 8 10]
const S = [4 1 2; 1 5 3; 2 3 9]
const TALL = [1 2; 3 4; 5 7]

L, U, p = lu(A)
println(tidy(L), tidy(U), p, lu(A).P, tidy(det(lu(A))))
println(lu([1//2 1; 3 4]).U, lu([1//2 1; 3 4]) \ [1, 2], tidy(lu(TALL).L), tidy(lu(TALL').U))
println(issuccess(lu([1 2; 2 4]; check = false)), " ", lu([1 2; 3 4], NoPivot()).U)
display(lu([4 1; 2 3]))
display(cholesky([4 2; 2 3]))
println(tidy(Matrix(cholesky(S).L)), tidy(logdet(cholesky(S))), tidy(inv(cholesky(Symmetric(S, :L)))))
Q, R = qr(TALL)
println(size(Q), tidy(Matrix(Q)), tidy(collect(Q)), tidy(R), tidy(Q * R), tidy(Q' * [1, 2, 3]), tidy(Q[:, 3]))
println(tidy(qr(TALL) \ [1, 0, 2]), qr(A, ColumnNorm()).p, tidy(qr([1 2; 2 4; 3 6], ColumnNorm()) \ [1, 2, 4]))
println(tidy(qr([1im 2; 3 4]).R), tidy(svdvals(TALL)), size(svd(TALL'; full = true).V))
println(tidy(abs.(nullspace([1 2; 2 4]))), size(nullspace(A)), size(nullspace([1 2 3])))
display(eigen([4.0 1; 2 3]))
println(eigvals([2 1; 1 2]), tidy(eigvecs([2 1; 1 2])), tidy(eigvals(S)), tidy(eigvecs(S)))
println(tidy(eigvals(A)), tidy(eigvecs([1 2; 3 4])), tidy(eigvals([0 -1; 1 0])), tidy(eigvecs([0 -1; 1 0])))
println(tidy(eigvals([0 0 1; 1 0 0; 0 1 0])), tidy(eigvals(A; sortby = x -> -abs(x))), eigvals(Diagonal([3, 1, 2])))
println(tidy(eigvals([2 1; 1 2], [2 0; 0 1])), tidy(eigmax(S)), tidy(eigvals([2 im; -im 2])))
println(tidy(sqrt(S)), tidy(sqrt([1 2; 2 1])), tidy(sqrt([1 2; 3 4])), typeof(sqrt(Symmetric(S))))
println(tidy(log([0.0 -1; 1 0])), tidy(log([2.0 1; 0 2])), tidy([4 1; 2 3]^-1.3), [1 2; 3 4]^2.0, Diagonal([4, 9])^0.5)

attempt(() -> lu([1 2; 2 4]))
attempt(() -> lu([0 1; 1 0], NoPivot()))
attempt(() -> cholesky([1 2; 2 1]))
attempt(() -> cholesky(A))
attempt(() -> eigen([NaN 1; 2 3]))
attempt(() -> inv(fill(NaN, 2, 2)))
attempt(() -> eigvals(TALL))
attempt(() -> eigmax([0 -1; 1 0]))
