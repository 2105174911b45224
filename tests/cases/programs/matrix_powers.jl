# Recurrences through matrices, with several kinds of numbers.
using LinearAlgebra
fib(n, ::Type{T}) where {T} = (T[1 1; 1 0]^n)[1, 2]
for T in (Int, UInt8, Float64, Int128, BigInt, Rational{Int}, Complex{Int})
    println(rpad(T, 16), fib(T <: Union{Int128,BigInt} ? 150 : 50, T))
end
A = [2 1 -1; -3 -1 2; -2 1 2] // 1
println(A \ [8, -11, -3], " ", det(A), " ", inv(A) * A == I)
println(det(big.([i^j for i in 1:8, j in 0:7])))
P = [0.9 0.1; 0.5 0.5]
println(round.([1 0] * P^50, digits=4), " ", round(norm([3, 4]), digits=2), " ", dot(1:3, 4:6), " ", cross([1, 0, 0], [0, 1, 0]))
Z = [1+im 2; 3im 4]
println(Z', " ", Z * Z' |> ishermitian, " ", tr(Z), " ", abs.(Z) .|> x -> round(x, digits=2))
pascal = [binomial(i, j) for i in 0:4, j in 0:4]
display(pascal * pascal')
println(sum(x -> x^2, eachindex(pascal)), " ", mapreduce(abs2, +, Z), " ", kron([1, 2], [1 10]))
