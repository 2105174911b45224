# Text laid out through arrays of strings.
days = [fill("", 3); string.(1:30); fill("", 2)]
weeks = permutedims(reshape(days, 7, :))
header = permutedims(first.(["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"], 2))
for row in eachrow([header; weeks])
    println(rstrip(join(lpad.(row, 2), " ")))
end
table = ["name" "qty" "price"; "apple" 3 0.5; "kiwi" 12 0.25]
cells = string.(table)
widths = maximum(length, cells; dims=1)
println.(join.(eachrow(rpad.(cells, widths)), " | "));
println(join("-" .^ widths, "-+-"), " ", table[2:end, 2]' * table[2:end, 3], " ", Float64.(table[2:end, 2:3]))
diamond(n) = (half = [" "^(n - i) * "*"^(2i - 1) for i in 1:n]; [half; half[end-1:-1:1]])
print(join(diamond(2) .* "\n"))
ocr = ["    _  _ ", "  | _| _|", "  ||_  _|"]
glyphs = [join(getindex.(ocr, Ref(c:c+2))) for c in 1:3:9]
println(indexin(glyphs, reverse(glyphs)), " ", prod(["a" "b"; "c" "d"], dims=2), " ", reduce(*, ["x", "y"] .* ["1" "2"]))
numerals = [1000 => "M", 900 => "CM", 90 => "XC", 10 => "X", 9 => "IX", 5 => "V", 4 => "IV", 1 => "I"]
roman(n) = n == 0 ? "" : ((v, s) = numerals[findfirst(≤(n) ∘ first, numerals)]; s * roman(n - v))
println(roman.([1994, 19]), " ", Dict(reverse.(numerals))["XC"], " ", last.(numerals[1:2]), " ", string.("#", 1:2, [":" ";"]))
