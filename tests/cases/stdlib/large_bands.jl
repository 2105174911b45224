# What needs only the band of a matrix works at a size where a full matrix would take 3 GB.
using LinearAlgebra

function banded_matrices(n)
    d, e = collect(1.0:n), collect(2.0:n)
    return Diagonal(d), Bidiagonal(d, -e, :U), Bidiagonal(d, e, :L), Tridiagonal(e, d, 2e), SymTridiagonal(d, e)
end

for n in (0, 1, 2, 3), a in banded_matrices(n)
    full, d = Matrix(a), Diagonal(collect(3:n+2))
    for f in (sum, iszero, isdiag, istriu, istril, issymmetric, x -> norm(x, 1), x -> norm(x, 0), x -> d * x, x -> x * d)
        f(a) == f(full) || println(f, " differs for ", a)
    end
    all(b -> (a == b) == (full == Matrix(b)), banded_matrices(n)) || println("== differs for ", a)
end

for a in banded_matrices(20_000)
    d = Diagonal(fill(2, 20_000))
    println(sum(a), " ", norm(a, Inf), " ", isdiag(a), " ", issymmetric(a), " ", nameof(typeof(d * a)), " ", a * d == 2a)
end
