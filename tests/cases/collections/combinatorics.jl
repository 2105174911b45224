# Permutations, subsets and triangles built from slices and concatenation.
permutations(v) = length(v) <= 1 ? [v] : [[v[i]; p] for i in eachindex(v) for p in permutations(v[1:end .!= i])]
combinations(v, k) = k == 0 ? [eltype(v)[]] : [vcat(v[i], c) for i in 1:length(v)-k+1 for c in combinations(v[i+1:end], k - 1)]
powerset(v) = [v[Bool.(digits(m, base=2, pad=length(v)))] for m in 0:2^length(v)-1]
println(permutations([1, 2, 3]))
println(join.(combinations(collect("abcd"), 2)))
println(powerset([:x, :y, :z]))
pascal(n) = accumulate((row, _) -> [0; row] + [row; 0], 1:n; init=[1])
display(pascal(4))
quicksort(v) = isempty(v) ? v : [quicksort(filter(<(v[1]), v)); filter(==(v[1]), v); quicksort(filter(>(v[1]), v))]
println(quicksort([3, 6, 1, 8, 1, 9, 2]))
function next_permutation!(a)
    i = findlast(i -> a[i] < a[i+1], 1:length(a)-1)
    isnothing(i) && return false
    j = findlast(>(a[i]), a)
    a[[i, j]] = a[[j, i]]
    reverse!(a, i + 1, length(a))
    true
end
a = [1, 2, 2, 3]
while next_permutation!(a)
    print(evalpoly(10, reverse(a)), ' ')
end
println()
dice = sum.(Iterators.product(ntuple(_ -> 1:6, 3)...))
println([count(==(s), dice) for s in 3:18])
flat(x) = x isa AbstractArray ? mapreduce(flat, vcat, x; init=[]) : x
println(flat([1, [2, [3, []], 4], [[5]]]))
