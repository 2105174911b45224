# A tableau built by concatenation and pivoted with outer products.
using LinearAlgebra
function simplex(c, A, b)
    m, n = size(A)
    T = Rational{Int}.([A I b; -c' zeros(Int, 1, m + 1)])
    basis = collect(n+1:n+m)
    while any(<(0), T[end, 1:end-1])
        j = argmin(T[end, 1:end-1])
        ratios = [T[i, j] > 0 ? T[i, end] / T[i, j] : 1 // 0 for i in 1:m]
        i = argmin(ratios)
        T[i, :] //= T[i, j]
        others = axes(T, 1) .!= i
        T[others, :] -= T[others, j] * T[i:i, :]
        basis[i] = j
    end
    x = zeros(eltype(T), n + m)
    x[basis] = T[1:m, end]
    x[1:n], T
end
x, T = simplex([3, 5], [1 0; 0 2; 3 2], [4, 12, 18])
println(x, " ", T[end])
display(T)
P, F, H, R = Matrix(1.0I, 2, 2), [1 1; 0 1], [1 0], fill(0.5, 1, 1)
state = zeros(2)
for z in 1:4
    global state, P = F * state, F * P * F' + 0.01I
    K = P * H' / (H * P * H' + R)
    state += K * ([z] - H * state)
    P = (I - K * H) * P
end
println(round.(state, digits=4), round.(P, digits=4))
println(round.(exp([0 1; -1 0] * π / 2), digits=9) .+ 0.0, " ", [1, 2]' / 2, " ", sum(Diagonal([1, 2])), " ", vcat([1, 2]', [3, 4]'), " ", hcat([1, 2]', 3))
