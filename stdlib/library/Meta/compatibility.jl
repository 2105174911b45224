# Private names of Julia's for parsing, which packages rely on.

"`parseatom(text, start)` reads one name, literal or bracketed expression, and gives it with the index after it."
parseatom(text::AbstractString, start::Integer; filename = "none", lineno::Integer = 1) = parse(text, start; greedy = false)
