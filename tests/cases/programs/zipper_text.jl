# Rails, spirals of letters, and transposed text.
function fence(n, rails)
    pattern = Iterators.cycle([1:rails; rails-1:-1:2])
    sortperm(collect(Iterators.take(pattern, n)))
end
encode(s, rails) = s[fence(length(s), rails)]
decode(s, rails) = s[invperm(fence(length(s), rails))]
secret = encode("WEAREDISCOVEREDFLEEATONCE", 3)
println(secret, " ", decode(secret, 3))

function transpose_text(lines)
    width = maximum(length, lines; init=0)
    padded = [rpad(l, maximum(length, lines[i:end])) for (i, l) in enumerate(lines)]
    [String([l[j] for l in padded if j <= length(l)]) for j in 1:width]
end
println(transpose_text(["The longest.", "A long.", "A longer one"]), transpose_text(String[]))

proteins = Dict(codon => name for (name, codons) in ("Met" => "AUG", "Phe" => "UUU UUC", "STOP" => "UAA UAG") for codon in split(codons))
macro rna_str(s)
    codons = (m.match for m in eachmatch(r".{1,3}", s))
    collect(Iterators.takewhile(!=("STOP"), (proteins[c] for c in codons)))
end
println(rna"AUGUUUUAAXX", rna"")

chars = collect("hello world")
chars[1:2:end] = uppercase.(chars[1:2:end])
println(join(chars), " ", string(circshift(chars, 3)...), " ", *(chars[1:3]...), " ", prod(chars[end:-1:7]))
println(join(sort(split("b a C"), by=lowercase, rev=true)), " ", repeat("ab", 2) * 'c'^2, " ", "abc"[end:-1:begin], " ", lstrip("007", '0'))
