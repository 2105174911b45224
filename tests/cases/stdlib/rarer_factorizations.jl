# Schur and Hessenberg forms, pivoted and tridiagonal factorizations, matrix equations and inverse trigonometry.
# tiers: auto
using LinearAlgebra
tidy(x) = round.(x; digits = 6) .+ zero(eltype(x))
a = [1.0 2 0; -3 1 4; 2 0.5 5]

f = schur(a)
println(f.Z * f.T * f.Z' ≈ a, " ", tidy(sort(f.values; by = reim)), " ", istriu(Schur{Complex}(f).T))
g = ordschur(f, isreal.(f.values))
println(tidy(g.values[1]), " ", g.Z * g.T * g.Z' ≈ a, " ", tidy(Matrix(hessenberg(a).H)))
println(tidy(sylvester(a, [2.0 1; 0 3], ones(3, 2))), " ", tidy(lyap([-1.0 2; 0 -3], [1.0 0; 0 1])))

t = SymTridiagonal([4.0, 5, 6], [1.0, 2])
println(tidy(ldlt(t).d), tidy(ldlt(t) \ [1, 2, 3]), tidy(Tridiagonal([5.0, 7], [0.0, 1, 2], [3.0, 4]) \ [1, 2, 3]))
println(t * [1, 2, 3], [1 2 3] * t, " ", factorize([1 0; 2 3]), " ", convert(SymTridiagonal{Float32}, t))

p = cholesky([1.0 2 0; 2 4 0; 0 0 9], RowMaximum(); check = false)
println(p.p, " ", rank(p), " ", Matrix(p), " ", tidy(Matrix(lowrankupdate(cholesky([4.0 2; 2 3]), [1.0, 2]))))
println(tidy([1.0 2; 2 4; 3 6] \ [1, 2, 3]), tidy([1.0 2 3; 2 4 6] \ [1, 2]), " ", rank(svd([1.0 2; 2 4])))

small = [0.5 0.1; -0.2 0.3]
println(all(pair -> pair[1](pair[2](small)) ≈ small, (sin => asin, cos => acos, tan => atan, tanh => atanh, cosh => acosh)))
println(tidy(cbrt(a)^3), " ", sec(small) ≈ inv(cos(small)), " ", tidy(givens(3.0, 4.0, 1, 2)[1] * [3, 4]))
