# Textbook sorts and heaps, checked against the library's.
function mergesort(a)
    length(a) ≤ 1 && return a
    l, r = mergesort(a[begin:end÷2]), mergesort(a[end÷2+1:end])
    out = eltype(a)[]
    while !isempty(l) && !isempty(r)
        push!(out, popfirst!(first(l) ≤ first(r) ? l : r))
    end
    vcat(out, l, r)
end
function pancake!(a)
    for n in length(a):-1:2
        reverse!(a, 1, argmax(@view a[1:n]))
        reverse!(view(a, 1:n))
    end
    a
end
function radix(a)
    for d in 0:ndigits(maximum(a))-1
        buckets = map(_ -> Int[], 0:9)
        foreach(x -> push!(buckets[x÷10^d%10+1], x), a)
        a = collect(Iterators.flatten(buckets))
    end
    a
end
counting(a) = ((lo, hi) = extrema(a); c = zeros(Int, hi - lo + 1); for x in a; c[x-lo+1] += 1; end; reduce(vcat, fill.(lo:hi, c)))
data = [mod(i * 7919, 101) for i in 1:15]
println(all(f -> f(copy(data)) == sort(data), [mergesort, pancake!, radix, counting]), " ", issorted(data[sortperm(data)]))
struct Card
    rank::Int
    suit::Symbol
end
Base.isless(a::Card, b::Card) = (a.rank, a.suit) < (b.rank, b.suit)
cards = Card.([3, 1, 3, 2], [:s, :h, :c, :d])
println(sort(cards), maximum(cards), extrema(cards), searchsortedlast(sort(cards), Card(2, :z)))
println(sort(["b10", "a2", "B1"], by=lowercase, rev=true), sort([-2, 1, -1, 2], by=abs), sort([3, 30, 34, 5, 9], lt=(a, b) -> "$a$b" > "$b$a"))
println(sort([2.5, NaN, -0.0, 0.0, -Inf, -NaN]), sort([1.5, NaN, 2], rev=true), sort(["é", "z", ""]), sort(Any[2, 1.5, 1//3]), sort([v"1.10", v"1.2"]))
println(sort!([3 1; 2 4], dims=1), invperm(sortperm([30, 10, 20])), partialsort(data, 8), sort(1:5, by=iseven))
