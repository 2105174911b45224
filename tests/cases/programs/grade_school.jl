# Rosters, inventories and orders, as dictionaries and tuples.
using Test
transform(old::AbstractDict) = Dict(lowercase(c) => score for (score, cs) in old for c in cs)
function nucleotides(strand)
    counts = Dict{Char,Int}(zip("ACGT", Iterators.repeated(0)))
    for c in strand
        c in keys(counts) || throw(DomainError(c, "only A, C, G and T are valid"))
        counts[c] += 1
    end
    counts
end
wordcount(s) = mergewith!(+, Dict{String,Int}(), (Dict(strip(m.match, ''') => 1) for m in eachmatch(r"[\w']+", lowercase(s)))...)
anagrams(word, candidates) = filter(c -> lowercase(c) != lowercase(word) && sort([lowercase(c)...]) == sort([lowercase(word)...]), candidates)
flatten(x) = x isa AbstractArray ? mapreduce(flatten, vcat, x; init=[]) : isnothing(x) ? [] : [x]
handshake(n) = (n & 16 > 0 ? reverse : identity)(["wink", "double blink", "close", "jump"][Bool.(digits(n, base=2, pad=5)[1:4])])
series(s, n) = 0 < n <= length(s) ? [s[i:i+n-1] for i ∈ 1:length(s)-n+1] : throw(ArgumentError("bad length"))
largest(s, n) = maximum(w -> prod(c -> parse(Int, c), w), series(s, n))
multiples(limit, factors) = sum(union((f:f:limit-1 for f in factors if f > 0)..., Int[]))
sublist(a, b) = any(i -> view(b, i:i+length(a)-1) == a, 1:length(b)-length(a)+1)
triangle(sides) = 2maximum(sides) < sum(sides) ? (:equilateral, :isosceles, :scalene)[length(Set(sides))] : nothing

@testset "exercises" showtiming = false begin
    @test transform(Dict(1 => ['A', 'E'], 2 => ['D'])) == Dict('a' => 1, 'd' => 2, 'e' => 1)
    @test nucleotides("GGA") == Dict('A' => 1, 'C' => 0, 'G' => 2, 'T' => 0)
    @test_throws DomainError nucleotides("AGXX")
    @test wordcount("Joe can't tell 'large' from large.") == Dict("joe" => 1, "can't" => 1, "tell" => 1, "large" => 2, "from" => 1)
    @test anagrams("ΑΒΓ", ["ΒΓΑ", "ΒΓΔ", "γβα", "αβγ"]) == ["ΒΓΑ", "γβα"]
    @test flatten([0, [[2, nothing], 8], [[[]]]]) == [0, 2, 8]
    @test handshake(19) == ["double blink", "wink"] && handshake(0) == []
    @test largest("0123456789", 3) == 504
    @test_throws ArgumentError largest("12a4", 2)
    @test multiples(20, [3, 5, 0]) == 78 && multiples(10, []) == 0
    @test sublist([], [1]) && sublist([2, 3], 1:4) && !sublist([1, 3], 1:4)
    @test triangle.([[2, 2, 2], [0.5, 0.4, 0.6], [1, 1, 3]]) == [:equilateral, :scalene, nothing]
    @test isequal([1, missing, NaN], [1.0, missing, NaN])
    @test sum((1:100) .^ 2) - sum(1:100)^2 == -25164150
    @test Dict(:a => [1.0]) == Dict(:a => [1]) broken = false
end
