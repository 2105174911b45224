# The functions that store into an array give what those that make one give.
using LinearAlgebra

a = [1.0 2.0; 3.0 4.0]
println(mul!(fill(NaN, 2, 2), a, a), " ", mul!(fill(NaN, 2), a, [1.0, 1.0]), " ", mul!([7, 7], [1 2; 3 4], [1, 0]))
println(mul!(ones(2, 3), ones(2, 0), ones(0, 3)))

large = reshape(collect(1.0:100.0), 10, 10)
println(mul!(fill(NaN, 10, 10), large, large) == large * large)

for (dest, b) in ((zeros(3), zeros(2)), (zeros(2), zeros(3)), (zeros(2, 3), zeros(2, 2)))
    try
        mul!(dest, a, b)
    catch problem
        println(typeof(problem))
    end
end

v = [1, 2, 3, 4]
println(cumsum!(v, v), " ", cumprod!(zeros(4), 1:4), " ", accumulate!(max, zeros(Int, 3), [1, 3, 2]; init = 2))
println(cumsum!(zeros(Int, 2), Int8[100, 100]), " ", cumsum!(zeros(Int, 2, 2), [1 2; 3 4]; dims = 2), " ", cumsum!(Int[], Int[]))

println([1, 2, 3] == 1:3, " ", [1.0, NaN] == [1.0, NaN], " ", isequal([1.0, NaN], [1, NaN32]), " ", isequal([-0.0], 0:0))
println(Real[1, 2.0] == [1, 2], " ", ['a'] == [97], " ", [2^53 + 1] == [2.0^53], " ", zeros(40) == [zeros(39); 1])
