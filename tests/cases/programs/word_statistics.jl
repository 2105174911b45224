# Counts words and letters, finds anagrams and wraps text.
text = """
    It was the best of times, it was the worst of times; it's the age of wisdom — "the" age of foolishness.
    Listen! Silent night, enlist the tinsel. Évian is naïve.
    """
words = [m.match for m in eachmatch(r"\p{L}+(?:'\p{L}+)?", lowercase(text))]
counts = Dict{String,Int}()
for w in words
    counts[w] = get(counts, w, 0) + 1
end
for (rank, (w, n)) in enumerate(first(sort(collect(counts), by=p -> (-p[2], p[1])), 4))
    println(lpad(rank, 2), ". ", rpad(w, 8, '.'), " ", "▇"^n)
end

classes = Dict{Vector{Char},Vector{String}}()
foreach(w -> push!(get!(Vector{String}, classes, sort!(collect(w))), w), unique(words))
println(argmax(length, collect(values(classes))))

entropy(s) = -sum(p * log2(p) for p in (count(==(c), s) / length(s) for c in unique(s)))
println(round(entropy("1223334444"), digits=5))
ispangram(s) = 'a':'z' ⊆ lowercase(s)
isisogram(s) = allunique(c for c in lowercase(s) if isletter(c))
acronym(s) = join(uppercase(first(w)) for w in split(s, r"[\s_-]+"))
println((ispangram("The quick brown fox jumps over the lazy dog"), isisogram("six-year-old"), acronym("Complementary metal-oxide semiconductor")))

function wrap(text, width)
    lines = [""]
    for word in eachsplit(text)
        textwidth(lines[end]) + textwidth(word) >= width ? push!(lines, word) : (lines[end] = lstrip(lines[end] * ' ' * word))
    end
    lines
end
println.("|" .* rpad.(wrap(text, 40), 40) .* "|")
encode(s) = replace(s, r"(.)\1+" => run -> "$(length(run))$(run[1])")
decode(s) = replace(s, r"\d+." => run -> last(run)^parse(Int, chop(run)))
println(encode("WWWWBBB  Wéé"), " ", decode("4W3B2 W2é"))
println(titlecase(join(reverse(split("the quick brown fox")), " ")), " ", map(c -> isuppercase(c) ? lowercase(c) : uppercase(c), "Évian"))
