# Text layout: columns, boxes, banners and escapes.
rows = split.(["Given\$a\$text\$file", "are\$delineated\$by", "über\$日本\$x\$y"], '$')
widths = [maximum(textwidth(get(r, i, "")) for r in rows) for i in 1:maximum(length, rows)]
for pad in (lpad, rpad), r in rows
    println('│', join(pad.(r, widths[eachindex(r)]), '│'), '│')
end
println('└', join('─' .^ widths, '┴'), '┘')
println(repr("tab\there \"quoted\" \$dollar \\ \u00e9 \x01"))
for c in "aé€𝄞"
    println(c, "  U+", uppercase(string(UInt32(c), base=16, pad=4)), "  ", join(string.(codeunits(string(c)), base=16), " "), "  ", ncodeunits(c))
end
urlencode(s) = replace(s, r"[^A-Za-z0-9_.~-]" => c -> join("%" * uppercase(string(b, base=16, pad=2)) for b in codeunits(c)))
urldecode(s) = replace(s, r"%[[:xdigit:]]{2}" => h -> String([parse(UInt8, h[2:3], base=16)]))
println(urlencode("http://foo bär/"), " ", urldecode(urlencode("http://foo bär/")))
sparkline(v) = join(('▁':'█')[round.(Int, 1 .+ 7 .* (v .- minimum(v)) ./ -(reverse(extrema(v))...))])
println(sparkline([1.5, 0.5, 3.5, 2.5, 5.5, 4.5, 7.5, 6.5]))
commonprefix(paths) = paths[1][1:something(findfirst(i -> !allequal(p[i] for p in paths), 1:minimum(length, paths)), 1)-1]
println(commonprefix(["/home/user1/tmp/a", "/home/user1/tmp/b", "/home/user2"]))
println(strip(c -> c in "#; ", "# apples, pears ;"), "|", rstrip("1.500", '0'), "|", first(split("a # b", r"\s*[#;]")))
naturalkey(s) = [something(tryparse(Int, m.match), lowercase(m.match)) for m in eachmatch(r"\d+|\D+", s)]
println(sort(["img12", "Img10", "img2", "img1"], by=naturalkey))
printstyled("bold", " text\n"; bold=true, color=:green)
print("""
      Dear $(titlecase("ada lovelace")),
        you owe $(round(1234.5678, digits=2))€ \
      today.
      """)
display("quoted"); display(:name); display(1 => 'x'); display(0x0f); display(nothing); display(1e-9)
