# Prefix sums in trees and tables.
function build(v)
    t = zero(v)
    for (i, x) in pairs(v)
        while i in axes(t, 1)
            t[i] += x
            i += i & -i
        end
    end
    t
end
prefix(t, i) = i == 0 ? zero(eltype(t)) : t[i] + prefix(t, i & (i - 1))
v = [5, 2, 9, 1, 7, 3, 8]
println(build(v), prefix.(Ref(build(v)), eachindex(v)) == cumsum(v))
sparse_table = [v]
while 2^length(sparse_table) <= length(v)
    w, prev = 2^(length(sparse_table) - 1), sparse_table[end]
    push!(sparse_table, min.(prev[1:end-w], prev[1+w:end]))
end
display(sparse_table)
kadane(v) = maximum(accumulate((best, x) -> max(x, best + x), v))
println(kadane(v .- 5), " ", sum(v .> v' .&& eachindex(v) .< eachindex(v)'), " ", [sum(v[i:j]) for i in 1:3, j in 5:7])
