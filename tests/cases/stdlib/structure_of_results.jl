using LinearAlgebra

kind(x) = println(nameof(typeof(x)), " ", x)
d, u, h = Diagonal([1, 2]), UpperTriangular([1 2; 3 4]), Hermitian([1 2im; 0 3])
foreach(kind, (d * u, u * d, zero(d), one(u), triu(d), kron(d, d), 2h, h + I, convert(Diagonal, [1 0; 0 2])))
println(typeof(similar(d, Float64)) <: Diagonal{Float64}, " ", parent(d), " ", parent(u))
println(opnorm([3, 4]'), " ", strides([1 2 3; 4 5 6]'), " ", diagind([1 2; 3 4], IndexCartesian())[2])

# The operand is read before it is overwritten.
a = [1 2; 3 4]
a .= UpperTriangular(a)' .+ Symmetric(a, :L)
println(a)

blocks = Diagonal([[1 2; 3 4], [5;;]])
println(blocks[1, 2], " ", transpose(blocks)[1, 1], " ", tr(blocks), " ", round(det(blocks)))
println(Symmetric(fill([1 2; 3 4], 2, 2))[2, 1], " ", Symmetric(fill([1 2; 3 4], 2, 2))[1, 1])

println(2 + 3I, " ", (2I)^3 == 8I, " ", 2 .* I == 2I, " ", 4I / 2I == 2I, " ", copyto!(ones(2, 3), 5I))
println(isequal(I, I(1)), " ", ldiv!(2I, [2.0, 4.0]), " ", dot([1, 2], 3I, [1, 1]))

m = [1.0 2 3; 4 5 6; 7 8 10]
shifted = hessenberg(m) + 2I
println(shifted \ ones(3) ≈ (m + 2I) \ ones(3), " ", Matrix(2shifted) ≈ 2m + 4I, " ", det(shifted) ≈ det(m + 2I))

t = Tridiagonal([1], [2, 3], [4])
foreach(kind, (2 .* d, d .+ 1, abs.(u .- d), map(float, d), t .* d, Bidiagonal([1, 2], [3], :U) + t, u / d, d \ t, h^2))
println(eigvals(Symmetric([2 0; 0 5]), 2:2), " ", eigen(Symmetric([2.0 0; 0 5]), 0, 3).values)
println(eltype([1, missing]'))
