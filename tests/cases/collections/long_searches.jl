# Large patterns on long texts, which the matcher takes in steps or with an automaton.
words = Regex("(" * join(string.("w", 1:300, "x"), "|") * ")+(z*)")
println(match(words, "y"^100_000 * "w12xw7xzz").captures)
println(count(r"[ab]{300}", "ab"^50_000), " ", match(r"(?x) (a{300}) # a comment", "b"^100_000 * "a"^301).offset)
println(replace("ab12", r"(\d)(x)?" => s"<\0\1\2>"), replace("abc", "b" => s"[\0]"))
