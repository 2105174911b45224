# Structured matrices, the operations that keep their kind, and functions of matrices.

using LinearAlgebra

a, z = [4 2; 3 5], [1 2im; 3 4+im]
kinds = (Diagonal(a), Bidiagonal(a, :L), Tridiagonal(a), SymTridiagonal(a + a'), UpperTriangular(a), LowerTriangular(a),
    UnitUpperTriangular(a), UnitLowerTriangular(a), Symmetric(a, :L), Hermitian(z), Hermitian(z, :L))
for m in kinds
    println(m, ' ', nameof(typeof(copy(m))), ' ', nameof(typeof(m')), ' ', Matrix(m'), Matrix(2m - I), Matrix(m + m), m * [1, 2])
end
for m in kinds[[1, 2, 3, 4, 5, 6, 9]]
    println(nameof.(typeof.((-m, 2m, m / 2, m + m, m + I))))
end
display(Bidiagonal([1, 2, 3], [4, 5], :U))
println(inv(UnitLowerTriangular(float(a))), nameof(typeof(UpperTriangular(a)^2)), sqrt(Diagonal([4, 9])), diagview(a, 1))
println(round.(cos(a / 4); digits = 6), round.(tanh(a / 4); digits = 6), round.(2^a; digits = 6), sin(z)^2 + cos(z)^2 ≈ I)
println((2I)[1:2, 2:3], det(I), muladd(a, a, [1, 2]), ldiv!(2, [2.0, 4.0]), rdiv!([2.0 4.0], 2))
