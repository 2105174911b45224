# Searches that must not land inside a character, lazy splitting, escapes, graphemes and word boundaries.
# tiers: auto
using Printf, Unicode
outcome(f) = try f() catch problem; typeof(problem) end
println(findfirst('\xa6', "æ"), " ", findlast('\xc3', "æ"), " ", split("æ", '\xa6'))
println(outcome(() -> findnext('x', "∀x", 2)), " ", outcome(() -> findprev(isspace, "foo", 5)), " ", outcome(() -> Symbol("a\0")))
println(first(eachsplit("a,b,,c", ',')), collect(eachsplit("a,b,,c", ','; limit = 3)), collect(eachsplit(" a  b ")))
println(escape_string("ä😀"; ascii = true, fullhex = true), " ", repr("text/plain", '\xc0'))
println(collect(graphemes("e\u301x")), " ", Unicode.normalize("a‐’\u00ad"; lump = true, stripignore = true))
println([m.match for m in eachmatch(r"\b\w+\b", "x² ½ ⓐb, c")], " ", replace("a² b", r"\B" => "|"))
written = Ref(0)
println(@sprintf("%.3s|%C%S|%a|%.3a%n", "日本語", 66, "a", big"1.5", big"1000.7", written), " ", written[])
