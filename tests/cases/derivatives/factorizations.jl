# A factorization has the derivatives that central differences show, or refuses to be differentiated.
# tiers: auto
using Derivatives, LinearAlgebra

weighted(y) = sum(sin(i) * item for (i, item) in enumerate(y))

function agrees(f, x)
    moved(i, by) = f(setindex!(copy(x), x[i] + by, i))
    expected = reshape([(moved(i, 1e-6) - moved(i, -1e-6)) / 2e-6 for i in eachindex(x)], size(x))
    direction = reshape(cos.(1:length(x)), size(x))
    return isapprox(gradient(f, x)[1], expected; atol = 1e-6) &&
           isapprox(derivative(t -> f(x .+ t .* direction), 0.0), dot(expected, direction); atol = 1e-6)
end

const POINTS = ([4.0 1 2; -1 5 3; 2 0.5 9], [2.0 0 0; 0 3 0; 0 0 5])

for f in (a -> weighted(lu(a).L) + weighted(lu(a) \ a[1, :]), a -> weighted(cholesky(Symmetric(a)).L),
    a -> weighted(qr(a).R .^ 2) + weighted(Matrix(qr(a).Q) * Diagonal(qr(a).R)),
    a -> weighted(eigvals(Symmetric(a))), a -> weighted(svdvals(a)))
    println(map(x -> agrees(f, x), POINTS))
end

for f in (a -> eigen(a).values[1], a -> eigvals(a)[1], a -> svd(a).U[1], a -> sqrt(a)[1], a -> log(a)[1], a -> (a^0.3)[1])
    try
        println(gradient(f, POINTS[2]))
    catch problem
        println(problem.msg)
    end
end
println(gradient(x -> x * ignore_derivatives(() -> eigen(POINTS[2]).values[1]), 1.0))
