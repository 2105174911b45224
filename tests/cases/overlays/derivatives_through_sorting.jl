# Derivatives follow items to where a sort puts them, and a replay sorts anew.
using Derivatives, Tapes

weighted(x) = sum(x .* (1:length(x)))
by_sort(x) = weighted(sort(x))
by_indices(x) = weighted(x[sortperm(x; rev = true)])

for f in (by_sort, by_indices)
    x = [3.0, 1.0, 2.0]
    println(gradient(f, x)[1], " ", play!(trace(f, x)[2], reverse(x)) == f(x))
    narrow = Float32.(sin.(1:40))
    println(derivative(t -> f(narrow .* t), 1.0f0) ≈ f(narrow))
end
