# Patterns match and capture what they do in PCRE2, and those that it refuses are refused.
# tiers: auto
function found(pattern, text, flags = "")
    print(pattern, " on ", repr(text), ": ")
    try
        m = match(Regex(pattern, flags), text)
        println(m === nothing ? "nothing" : repr((m.match, m.offset, m.captures...)))
    catch exception
        println(nameof(typeof(exception)))
    end
end

for (pattern, text) in [
    raw"\x4" => "x4", raw"\u41" => "u41", raw"\x{2}" => "xx", raw"\8" => "8", raw"[\8]" => "8", raw"\i" => "i",
    raw"a**" => "a", raw"^*a" => "a", raw"a+?+" => "a", raw"a{2}+a" => "aaa", raw"a{ 2 }" => "aa", raw"a{,}" => "a{,}",
    raw"\w+" => "-²e\u0301\u093e", raw"[^\W\d]+" => "1ab", raw"[\s\S]" => "\n", raw"[:alpha:]" => "a",
    raw"[[:^alpha:]]" => "é1", raw"[[:graph:]]+" => " é!", raw"\p{^Lu}" => "Aa", raw"[\P{Xan}]" => "a-",
    raw"(?|(a)|(b)(c))(d)" => "ad", raw"(?|(a)|(b))+" => "ba", raw"(?:\2|(a)(b))+" => "abb", raw"(a)\2" => "aa",
    raw"(?<n>a)(b)\2\k{n}\g{-1}" => "abbab", raw"(?<n>a)(?<n>b)" => "ab", raw"(?n)(a)(?<n>b)" => "ab",
    raw"(?(?!a)b|a)c" => "ac", raw"(?(?<=x)a)b" => "xab", raw"(a)?(?(<n>)b|c)(?<n>d)" => "acd",
    raw"(?:ab)+" => "abab", raw"(?:a(?i)b)c" => "aBC aBc", raw"(?i)a(?^)b" => "AB Ab", raw"(?:)*a" => "a",
    raw"(?s:.)." => "\n\na", raw"(?U)a+" => "aa", raw"(?:a+)?" => "aa", raw"(?:\b)+a" => "a", raw"(?x) a + ?" => "aa",
    raw"(a|)+" => "aab", raw"(a?)*?b" => "aab", raw"(?:a?b?)*c" => "xabac", raw"(a*)+" => "b", raw"(a*)*b" => "a"^40,
    raw"(a*){2,3}b" => "aab", raw"(|a)*" => "aa", raw"(a*|b){0,3}" => "aab", raw"a)" => "a", raw"(*FAIL)|b" => "b",
    raw"(*ANYCRLF).+" => "a\rb", raw"(a){0}b" => "b", raw"\w{2,200}?c" => "abcc", raw"(\w{1,200})-" => "é ab-",
]
    found(pattern, text)
end
found(raw"\w\h\xe9", "a \xe9", "a")
found(raw"\W\w+", "-É", "i")
