# Vectors as stacks, queues and hands of cards.
stacks = [collect("ZN"), collect("MCD"), ['P']]
for (n, from, to) in [(1, 2, 1), (3, 1, 3), (2, 2, 1), (1, 1, 2)]
    append!(stacks[to], splice!(stacks[from], length(stacks[from])-n+1:length(stacks[from])))
end
println(String(last.(stacks)), stacks)
function josephus(n, k)
    people, i, out = collect(1:n), 1, Int[]
    while length(people) > 1
        i = mod(i + k - 1, eachindex(people))
        push!(out, popat!(people, i))
    end
    out, people[]
end
println(josephus(7, 3))
deck = vec([string(r, s) for r in [2:10; "J"; "Q"; "K"; "A"], s in "♠♥"])
riffle(d) = collect(Iterators.flatten(zip(d[1:end÷2], d[end÷2+1:end])))
println(first(riffle(riffle(deck)), 6), " ", indexin(["A♠", "1♠"], deck))
kind(hand) = sort([count(==(c), hand) for c in Set(hand)], rev=true)
hands = ["32T3K", "T55J5", "KK677", "KTJJT", "QQQJA"]
println(sort(hands; by=h -> (kind(h), [findfirst(c, "23456789TJQKA") for c in h])))
a, b = [9, 2, 6, 3, 1], [5, 8, 4, 7, 10]
seen = Set{Tuple{Vector{Int},Vector{Int}}}()
while !any(isempty, (a, b)) && (a, b) ∉ seen
    push!(seen, (copy(a), copy(b)))
    x, y = popfirst!(a), popfirst!(b)
    x > y ? push!(a, x, y) : push!(b, y, x)
end
println(sum([a; b] .* (10:-1:1)), " ", length(seen))
runs(v) = (stops = [findall(v[1:end-1] .!= v[2:end]); length(v)]; v[stops] .=> diff([0; stops]))
println(runs(collect("aaabccdd")), vcat(fill.([1, 2], [2, 3])...))
