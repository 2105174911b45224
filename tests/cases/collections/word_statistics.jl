# Counting, grouping and ranking words.
text = "It was the best of times, it was the worst of times; it was the age of wisdom"
words = [lowercase(m.match) for m in eachmatch(r"[\w']+", text)]
counts = Dict(w => count(==(w), words) for w in unique(words))
top = partialsort!(collect(counts), 1:4, by=kv -> (-kv[2], kv[1]))
println(collect(top))
by_length = foldl(words; init=Dict{Int,Set{String}}()) do d, w
    push!(get!(Set{String}, d, length(w)), w)
    d
end
for k in sort(collect(keys(by_length)))
    println(k, ": ", sort(collect(by_length[k])))
end
bigrams = zip(words[1:end-1], words[2:end]) |> collect
println(unique(b for b in bigrams if count(==(b), bigrams) > 1))
anagrams(w, cands) = filter(c -> lowercase(c) != lowercase(w) && sort(collect(lowercase(c))) == sort(collect(lowercase(w))), cands)
println(anagrams("Listen", ["enlists", "Silent", "inlets", "listen"]))
ispangram(s) = issubset('a':'z', lowercase(s))
println(ispangram(text), " ", setdiff('a':'z', lowercase(text)) |> String, " ", allunique(filter(isletter, "six-year-old")))
etl(old) = Dict(lowercase(l) => score for (score, letters) in old for l in letters)
println(sort(collect(etl(Dict(1 => ['A', 'E'], 2 => ['D'])))))
nucleotides = Dict.([Dict(b => 0 for b in "AC"), zip("AC", (2, 0))])
println(nucleotides[1] == Dict('A' => 0, 'C' => 0), " ", sort(collect(merge(+, nucleotides...))), " ", sum(collect("GAGC") .!= collect("GATT")))
