# Ranked ballots counted in rounds.
ballots = collect.(["abc", "acb", "bca", "cba", "cab", "bac", "cba"])
while true
    firsts = first.(ballots)
    votes = sort([c => count(==(c), firsts) for c in unique(firsts)], lt=(p, q) -> p[2] > q[2] || p[2] == q[2] && p[1] < q[1])
    println(votes)
    2last(votes[1]) > length(ballots) && break
    filter!.(!=(votes[end].first), ballots)
end
seats = sortperm(vec([340, 280, 160] ./ (1:5)'), rev=true)[1:5]
println([count(==(p), mod1.(seats, 3)) for p in 1:3])
mode(v) = argmax(x -> count(==(x), v), v)
println(mode([1, 2, 2, 3]), " ", mode("hello"), " ", findall(==(maximum([3, 1, 3])), [3, 1, 3]))
