# Strings as sequences: DNA, edit scripts, subsequences and compression.
const COMPLEMENT = Dict('A' => 'U', 'C' => 'G', 'G' => 'C', 'T' => 'A')
to_rna(dna) = map(c -> get(() -> error("invalid nucleotide $c"), COMPLEMENT, c), dna)
hamming(a, b) = length(a) == length(b) ? count(splat(!=), zip(a, b)) : throw(ArgumentError("lengths differ"))
dna = "GAGCCTACTAACGGGAT"
println(to_rna(dna), " ", hamming(dna, "CATCGTAATGACGGCCT"), " ", sum(collect(dna) .!= collect(reverse(dna))))
println([n => count(n, dna) for n in "ACGT"], " ", round(100count(in("GC"), dna) / length(dna), digits=1))
println(first.(findall("GG", dna, overlap=true)), " ", [dna[i:i+2] for i in 1:3:lastindex(dna)-2], " ", findlast("AC", dna))

function lcs(a::AbstractString, b::AbstractString, memo=Dict{Tuple{String,String},String}())
    (isempty(a) || isempty(b)) && return ""
    get!(memo, (a, b)) do
        a[end] == b[end] ? lcs(chop(a), chop(b), memo) * a[end] : argmax(length, (lcs(chop(a), b, memo), lcs(a, chop(b), memo)))
    end
end
println(lcs("thisisatést", "tésting123tésting"))

function lzw(s)
    table = Dict(string(Char(i)) => i for i in 0:255)
    codes, w = Int[], ""
    for c in s
        haskey(table, w * c) ? (w *= c) : (push!(codes, table[w]); table[w*c] = length(table); w = string(c))
    end
    push!(codes, table[w])
end
println(lzw("TOBEORNOTTOBEORTOBEORNOT"))
bwt(s) = (t = s * '$'; join(last.(sort([t[i:end] * t[begin:i-1] for i in eachindex(t)]))))
println(bwt("banana"), " ", sortperm([SubString("banana", i) for i in 1:6]))
looksay(s) = join(string(length(m.match), m[1]) for m in eachmatch(r"(\d)\1*", s))
println(accumulate((s, _) -> looksay(s), 1:6; init="1"))
soundex(w) = rpad(first(uppercase(w[1]) * replace(replace(map(c -> "01230120022455012623010202"[c-'`'], lowercase(w)), r"(.)\1+" => s"\1")[2:end], '0' => ""), 4), 4, '0')
println(soundex.(("Robert", "Tymczak", "Lee")))
permutations(s) = length(s) ≤ 1 ? [s] : [c * p for (i, c) in enumerate(s) for p in permutations(s[1:i-1] * s[i+1:end])]
println(permutations("abc"), " ", cmp.("abc", ["abd", "ab", "abc"]), " ", "Zebra" < "apple")
