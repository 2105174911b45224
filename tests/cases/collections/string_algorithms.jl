# Suffix arrays, transforms and alignment tables.
s = "banana\$"
suffixes = sortperm([s[i:end] for i in eachindex(s)])
bwt = join(s[mod1.(suffixes .- 1, end)])
println(suffixes, " ", bwt)
rotations = sortslices(stack(circshift(collect(s), k) for k in eachindex(s)); dims=2)
println(String(rotations[end, :]) == bwt, " ", foldl((t, _) -> sort(collect(bwt) .* t), 1:7; init=fill("", 7))[1])
lcp(a, b) = length(collect(Iterators.takewhile(splat(==), zip(a, b))))
println([lcp(s[a:end], s[b:end]) for (a, b) in zip(suffixes, @view suffixes[2:end])])
function align(a, b)
    S = [i == 0 || j == 0 ? -(i + j) : 0 for i in 0:length(a), j in 0:length(b)]
    from = similar(S, Int8)
    for I in CartesianIndices((2:size(S, 1), 2:size(S, 2)))
        i, j = Tuple(I)
        S[I], from[I] = findmax((S[i-1, j-1] + (a[i-1] == b[j-1] ? 1 : -1), S[i-1, j] - 1, S[i, j-1] - 1))
    end
    S[end], from[2:end, 2:end]
end
println(align("GAT", "GCAT"))
dna = ["ATCC", "GGGC", "ATGG"]
profile = [count(==(b), getindex.(dna, j)) for b in "ACGT", j in 1:4]
println(profile, " ", "ACGT"[argmax.(eachcol(profile))], " ", sum.(map.(!=, dna[1], dna)))
kmers = [SubString(s, i, i + 1) for i in 1:5]
println(sort!(collect(Dict(k => findall(==(k), kmers) for k in kmers))), " ", allunique(kmers), " ", union(kmers, ["x"]))
