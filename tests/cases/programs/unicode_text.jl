# Graphemes, accents and other encodings.
using Unicode, Base64
s = "as⃝df̅ noe\u0308l 👍🏽"
println(length(s), " ", length(graphemes(s)), " ", sizeof(s), " ", join(reverse(collect(graphemes(s)))))
plain(s) = Unicode.normalize(s, stripmark=true, casefold=true)
ispalindrome(s) = (t = filter(isletter, plain(s)); t == reverse(t))
println(plain("Crème Brûlée"), " ", ispalindrome("Ésope reste ici et se repose"))
println("é" == "e\u0301", " ", Unicode.normalize("e\u0301") == "é", " ", Unicode.normalize("ﬁ²", :NFKC))
word = "añejo€"
println(collect(eachindex(word)), " ", word[nextind(word, 0, 3)], " ", word[1:prevind(word, end)], " ", findfirst('e', word), " ", isvalid(word, 3))
try
    word[3]
catch e
    println(typeof(e))
end
println(uppercase("straße ǆ ÿ"), " ", lowercase("ΑΒΓ"), " ", isletter.(['ß', '1', '語']), " ", Int('€'), " ", Char(0x1F600), " ", 'α':'ε' |> join)
encoded = base64encode("Grüße, world")
println(encoded, " ", String(base64decode(encoded)), " ", transcode(UInt16, "a€𝄞"))
println(escape_string("a\tb\u200b"), " ", ascii("abc"), " ", isascii(word), " ", repr('\u0301'), " ", codepoint('ñ'))
