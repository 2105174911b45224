# Arrays of many dimensions, handled without knowing how many.
function smooth(A::AbstractArray{T,N}) where {T,N}
    out = similar(A, float(T))
    R = CartesianIndices(A)
    for I in R
        near = intersect(R, I-oneunit(I):I+oneunit(I))
        out[I] = sum(A[near]) / length(near)
    end
    out
end
println(smooth([1, 2, 6]), smooth([1 2; 3 6]), size(smooth(ones(Int, 2, 3, 2, 2))))
T = reshape(1:24, 2, 3, 4)
unfold(T, d) = reshape(permutedims(T, [d; setdiff(1:ndims(T), d)]), size(T, d), :)
println(unfold(T, 2)[:, 1:3], " ", [sum(T[i, j, k] * k for k in axes(T, 3)) for i in axes(T, 1), j in axes(T, 2)])
first_along(A, d) = A[ntuple(k -> k == d ? 1 : Colon(), ndims(A))...]
println(first_along(T, 3), first_along(T, 1) == selectdim(T, 1, 1), " ", size.(eachslice(T, dims=(1, 3)))[1], " ", T[:, end, [1, 4]])
display(cat((fill(k, 1, 2) for k in 1:2)...; dims=3))
