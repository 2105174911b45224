# Operations on two `BitSet`s, and those that walk the smaller of two sets, give what a filter on vectors gives.
samples = (Int[], [0], [-130, -1, 5], [63, 64, 65], collect(-70:7:300), [1000, 1001], [5, 1000])
wrong = []
for a in samples, b in samples, S in (BitSet, Set)
    x, y = S(a), S(b)
    both, only_a, only_b = filter(in(b), a), filter(!in(b), a), filter(!in(a), b)
    expected = (sort([a; only_b]), both, only_a, sort([only_a; only_b]))
    for operations in ((union, intersect, setdiff, symdiff), (union!, intersect!, setdiff!, symdiff!))
        results = map(op -> sort!(collect(op(copy(x), y))), operations)
        results == expected || push!(wrong, (operations, x, y))
    end
    verdicts = (x ⊆ y, x == y, isdisjoint(x, y), x ⊊ y)
    verdicts == (isempty(only_a), a == b, isempty(both), isempty(only_a) && a != b) || push!(wrong, (verdicts, x, y))
    sort!(collect(x)) == a && sort!(collect(y)) == b || push!(wrong, (:changed, x, y))
end
println(length(wrong))

s = BitSet([-200, 3, 700])
println(pop!(s), " ", pop!(s), " ", last(s), " ", s == BitSet([-200]))
println(isempty(symdiff!(s, s)), " ", try last(s) catch problem typeof(problem) end)
println(sort!(collect(intersect(Set(1:100), [7.0, 3, 7, 200]))), " ", length(Set(fill(true, 9))), " ", length(Set(UInt8.(0:255))))
println(findall(in(100:-1:1 |> collect), [0, 5, 101, 100]), " ", findall(iseven, 1:600) == 2:2:600)
println(cumsum(reshape(collect(1:12), 2, 3, 2); dims = 2), " ", cumprod([1.0 2.0; 3.0 4.0]; dims = 1))
