# Broadcasts that expand a dimension or go through views, against the same sums written as loops.
A = reshape(collect(1:60), 3, 4, 5)
operands = Any[A, A[:, 1, 1], A[1:1, :, 1], A[1:1, 1:1, :], view(A, 3:-1:1, 2, 4), view(A, :, :, 2), view(A, 2:2, 4:-1:1, :),
    view(A, 2:20:60), view(A, [3, 1, 2], :, 1), view(A, 2, 2, 2), 1:3, (7, 8, 9), 5, Ref(2), isodd.(A), (1:4)']
at(x, I) = x isa Ref ? x[] : x isa Tuple ? x[I[1]] : x[ntuple(d -> min(I[d], size(x, d)), ndims(x))...]
for x in operands
    expected = [A[I] * 100 + at(x, I) for I in CartesianIndices(A)]
    whole = zeros(Int, 7, 4, 5)
    whole[6:-2:2, :, :] .= A .* 100 .+ x
    print(A .* 100 .+ x == expected && whole[6:-2:2, :, :] == expected && sum(whole) == sum(expected), " ")
end
println()
show((x -> x > 4 ? x / 2 : x).([1, 2, 3] .+ [0 2]))
println()
show((x -> x == 2 ? nothing : x).([1, 2, 3] .+ [0 2]))
println()
println(size(zeros(0, 3) .+ [1 2 3]), " ", size(zeros(2, 0) .+ [1, 2]), " ", zeros(2, 0) .= [1, 2])
