# The factors of real and complex matrices multiply out, also where they are singular, defective or badly scaled.
# tiers: auto
using LinearAlgebra

scattered(m, n) = [sin(i^2 + 3j^2 + i * j) for i in 1:m, j in 1:n]
check(name, a, holds) = holds || println(name, " fails for ", a)

function check_any(a)
    f = lu(a; check = false)
    check("lu", a, f.L * f.U ≈ a[f.p, :])
    q, r = qr(a)
    check("qr", a, q * r ≈ a && Matrix(q)' * Matrix(q) ≈ I && Matrix(qr(a, ColumnNorm())) ≈ a)
    u, s, v = svd(a)
    check("svd", a, u * Diagonal(s) * v' ≈ a && u' * u ≈ I && v' * v ≈ I && issorted(s; rev = true) && s ≈ svdvals(a))
    check("full svd", a, svd(a; full = true).U' * svd(a; full = true).U ≈ I)
    check("nullspace", a, norm(a * nullspace(a)) <= 1e-12 * norm(a) && size(nullspace(a), 2) == size(a, 2) - rank(a))
    size(a, 1) == size(a, 2) || return nothing
    for b in (a, a + a')
        values, vectors = eigen(b)
        check("eigen", b, norm(b * vectors - vectors * Diagonal(values)) <= 1e-10 * norm(b) && values ≈ eigvals(b))
        check("unit eigenvectors", b, all(column -> norm(column) ≈ 1, eachcol(vectors)))
    end
end

function check_regular(a)
    b, positive = a[:, 1] .+ 1, Hermitian(a' * a)
    check("solve", a, all(f -> a * (f(a) \ b) ≈ b && inv(f(a)) ≈ inv(a), (lu, qr, svd)))
    check("det", a, det(lu(a)) ≈ det(a) ≈ det(eigen(a)))
    check("cholesky", a, Matrix(cholesky(positive)) ≈ positive && positive * (cholesky(positive) \ b) ≈ b)
    check("functions", a, sqrt(a)^2 ≈ a && exp(log(a)) ≈ a && (complex(a)^(1 / 3))^3 ≈ a && sqrt(positive)^2 ≈ positive)
end

for n in (1, 2, 3, 8), a in (scattered(n, n), scattered(n, n) + im * scattered(n + 1, n)[2:end, :])
    foreach(check_any, (a, [a; a .^ 2], [a a .^ 2], [a a; a a], 1e150a, 1e-150a))
    check_regular(a)
end
foreach(check_any, (zeros(3, 3), ones(4, 4), [2.0 1 0; 0 2 1; 0 0 2], [1.0 0; 3 2], circshift(Matrix(1.0I, 6, 6), 1)))
println(typeof(eigvals(Float32[1 2; 3 4])), " ", typeof(svd(Float32[1 2; 3 4]).U), " ", typeof(log(Float32[4 1; 2 3])))
println(eigvals(zeros(0, 0)), " ", svdvals(zeros(0, 2)), " ", size(qr(zeros(0, 0)).R))
