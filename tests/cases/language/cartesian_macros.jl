using Base.Cartesian
function total(A::Array{T,3}) where {T}
    s = zero(T)
    @nloops 3 i A begin
        s += @nref 3 A i
    end
    s
end
println(total(reshape(collect(1:8), 2, 2, 2)))
@nexprs 3 j -> x_j = j^2
println(x_1, x_2, x_3, @ntuple(3, x), @ntuple(2, d -> 10d), @ncall(3, +, 100, x), @nall(3, d -> x_d > 0), @nany(3, d -> x_d > 5))
pair = (5, 6)
@nextract 2 y pair
println(y_1 + y_2, @nif(3, d -> x_d > 1, d -> d, d -> 0))
@nloops 2 k d -> 1:d+1 d -> print("<") d -> print(">") begin
    print(k_1, k_2)
end
println(Base.Cartesian.@ntuple 3 d -> d == 1 ? "one" : x_{d-1})
