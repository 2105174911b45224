# Iterative solvers with buffers that are updated in place.
using LinearAlgebra
A = [4.0 1 0; 1 3 -1; 0 -1 2]
b = [1.0, 2, 3]
function cg(A, b; tol=1e-12)
    x = zero(b); r = copy(b); p = copy(r); Ap = similar(p)
    history = [norm(r)]
    while last(history) > tol
        mul!(Ap, A, p)
        α = (r ⋅ r) / (p ⋅ Ap)
        axpy!(α, p, x)
        r .-= α .* Ap
        push!(history, norm(r))
        @. p = r + (history[end] / history[end-1])^2 * p
    end
    x, length(history)
end
x, steps = cg(A, b)
println(round.(x, digits=8), " ", steps, " ", A * x ≈ b)
D, L, U = Diagonal(A), tril(A, -1), triu(A, 1)
jacobi = foldl((x, _) -> D \ (b - (L + U) * x), 1:80; init=zeros(3))
seidel = foldl((x, _) -> LowerTriangular(A) \ (b - U * x), 1:40; init=zeros(3))
println(jacobi ≈ seidel ≈ x, " ", isposdef(A), " ", round(cond(A), digits=6), " ", opnorm(A, Inf), " ", all(2abs.(diag(A)) .> sum(abs, A, dims=2)))
function gram_schmidt(A)
    Q = float(copy(A))
    for (j, q) in enumerate(eachcol(Q))
        for p in eachcol(Q)[1:j-1]
            q .-= (p'q) * p
        end
        normalize!(q)
    end
    Q, Q'A
end
Q, R = gram_schmidt(A)
println(Q'Q ≈ I, " ", istriu(round.(R, digits=10)), " ", round.(diag(R), digits=5))
v = [1, 2, 2]
display(I - 2v * v' // (v'v))
function newton(F, J, x)
    while norm(F(x), Inf) > 1e-12
        x -= J(x) \ F(x)
    end
    x
end
println(round.(newton(((x, y),) -> [x^2 + y^2 - 4, x - y], ((x, y),) -> [2x 2y; 1 -1], [1, 2]), digits=8))
