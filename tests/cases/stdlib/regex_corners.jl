# Regular expressions: empty matches, the dialect, and matches as collections.
shown(x) = println(repr(x))
thrown(f) = try f(); println("no error") catch e; println(nameof(typeof(e))) end

shown(typeof(match(r"a","a")))
shown(typeof(match(r"(a)","a").captures))
shown(eltype(collect(eachmatch(r"a","a"))))

shown(r"a"a)
shown(r"a"imsx)

shown(NamedTuple(match(r"(?<a>.)", "x")))
shown(Dict(match(r"(?<a>.)", "x")))

shown(split("abc", r""))
shown(split("a1b", r"(?=\d)"))
shown([m.match for m in eachmatch(r"|a", "aa")])
shown(findall(r"a*", "baac"))

shown(split("camelCaseX", r"(?=[A-Z])"))
shown(split("Ab", r"(?=[A-Z])"))
shown(split("a b", r"\b"))
shown(split("", r"a"))
shown(split("a.b.", r"(?<=\.)"))

shown(split("a b  c", r"\s*"))
shown(split(" a", r" *"))
shown(split("a ", r" *"))

shown(collect(eachmatch(r"(\w)(\d)?", "a1 b")))

shown(match(r"(\d+)", "ab 12").captures)
shown(match(r"x", "x").regex)

shown([m.match for m in eachmatch(r"[[:alpha:]']+|\d+", "don't été 12")])

shown(replace("a.b", "." => s"\0\0"))
shown(replace("a.b", '.' => "x", "b" => 1))
shown(replace("abc", ['a','b'] => "x"))
shown(replace("abc", ('a','c') => uppercase))
shown(replace("abc", isletter => "x"; count=2))

shown(replace("abc", Dict('a' => 'b', 'b' => 'c')...))
shown(replace("abc"))
shown(replace("aXb", r"x"i => lowercase))

shown(replace("abc", "" => "-"))
shown(replace("", "" => "x"))
shown(replace("aaa", "aa" => "b"))
shown(replace("abc", Set("ab") => ""))

shown(replace("abc", 'a':'b' => ""))

shown(replace("abc", ('a':'b') => ""))

shown(sprint(io -> replace(io, "abc", "b" => "x")))

shown(occursin(r"\d", "a1"; offset=1))
shown(occursin(r"a", "a1"; offset=1))

shown(match(r"(?i)A(?#c)b\.\-\/\_\ \'\"\<", "ab.-/_ '\"<").match)

shown(match(r"^(\+1)?[ -.]*\(?([2-9]\d{2})\)?", "+1 (223) 4").captures)

shown(match(r"[^\W_]+", "_é1_").match)
shown(match(r"\R", "a\r\n").match)
shown(match(r"a\Kb", "ab").match)
shown(match(r"\x41\u0042", "AB"))

shown(match(r"[\p{L}\p{N}]+", "é1").match)
shown(match(r"\pL", "1a").match)
shown(match(r"\P{L}", "a1").match)
shown(match(r"[\x00-\x7f]+", "éab").match)

shown(match(r"(?<=a|bc)d", "bcd").offset)
shown(match(r"(a)|b", "b")[1])
shown(match(r"(?P<n>a)(?P=n)", "aa").match)
shown(match(r"(.)\g1", "aa").match)

shown(match(r"a", "\xffa").offset)
shown(match(r"\w+"a, "éab").match)
shown(match(r"[^a]"a, "ab").match)
shown(match(r"()", "").captures)
shown(match(r"(?:)", "a").match)
shown(match(r"a|", "b").match)

thrown(() -> match(r"(\d)", "a1")[end])

shown(first(match(r"(\d)(.)", "a1b")))
shown(collect(match(r"(\d)(.)", "a1b")))
shown(parse.(Int, match(r"(\d)(.)", "a12")))

shown(map(m -> m.match, eachmatch(r"\d", "1 2")))
shown(getfield.(eachmatch(r"\d", "1 2"), :match))
shown(getproperty.(collect(eachmatch(r"\d", "1 2")), :offset))

shown(occursin.(r"a", ["a", "b"]))
shown(filter(contains(r"a"), ["a", "b"]))
shown(filter(startswith(r"b"), ["a", "b"]))
shown(count(r"aa", "aaa"; overlap=true))
