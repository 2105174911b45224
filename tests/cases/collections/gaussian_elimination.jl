# Row operations on slices, in floats and in exact fractions.
using LinearAlgebra
function rref(A)
    A = copy(A)
    m, n = size(A)
    r = 1
    for c in 1:n
        r > m && break
        best, p = findmax(abs.(A[r:end, c]))
        best == 0 && continue
        A[[r, p + r - 1], :] = A[[p + r - 1, r], :]
        A[r, :] /= A[r, c]
        for i in setdiff(1:m, r)
            A[i, :] -= A[i, c] * A[r, :]
        end
        r += 1
    end
    A
end
A = [2 1 -1; -3 -1 2; -2 1 2]
display(rref([A [8, -11, -3]] // 1))
display(rref(hcat(Rational.(A), I))[:, 4:end])
hilbert(n) = [1 // (i + j - 1) for i = 1:n, j = 1:n]
println(det(hilbert(4)), " ", Int.(inv(hilbert(3))))
function lu_factors(A)
    n = size(A, 1)
    L, U = Matrix{Float64}(I, n, n), float(A)
    for k = 1:n-1
        L[k+1:n, k] = U[k+1:n, k] / U[k, k]
        U[k+1:n, :] .-= L[k+1:n, k] * U[k, :]'
    end
    LowerTriangular(L), UpperTriangular(U)
end
L, U = lu_factors(A)
display(L)
println(L * U == A, " ", U \ (L \ [8, -11, -3]), " ", prod(diag(U)))
minor(A, i, j) = A[1:end .!= i, 1:end .!= j]
laplace(A) = length(A) == 1 ? A[1] : sum((-1)^(j + 1) * A[1, j] * laplace(minor(A, 1, j)) for j in axes(A, 2))
println(laplace(A))
function power_iteration(A, v)
    for _ in 1:60
        v = normalize(A * v)
    end
    v ⋅ (A * v)
end
println(round(power_iteration([2 1; 1 3], ones(2)), digits=8))
