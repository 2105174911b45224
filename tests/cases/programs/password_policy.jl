# Increments and judges passwords with back references.
function increment!(chars)
    for i in reverse(eachindex(chars))
        chars[i] == 'z' || return (chars[i] += 1; chars)
        chars[i] = 'a'
    end
    chars
end
straight(chars) = any(i -> diff(chars[i:i+2]) == [1, 1], 1:length(chars)-2)
valid(chars) = straight(chars) && isdisjoint(chars, "iol") && occursin(r"(.)\1.*(?!\1)(.)\2", String(chars))
chars = collect("abcdfeza")
while !valid(increment!(chars)) end
println(String(chars))

nice(s) = count(r"[aeiou]", s) ≥ 3 && contains(s, r"(.)\1") && !contains(s, r"ab|cd|pq|xy")
nicer(s) = all(occursin(s), (r"(..).*\1", r"(.).\1"))
println(nice.(["ugknbfddgicrmopn", "haegwjzuvuyypxyu"]), nicer.(["qjhvhtzxzqqjkmpb", "uurcxstgmygtbstg"]))
abba(s) = match(r"(\w)((?!\1)\w)\2\1", s) !== nothing
parts = split("ioxxoj[asdfgh]zxcvbn", ['[', ']'])
println(any(abba, parts[1:2:end]) && !any(abba, parts[2:2:end]))
for literal in (raw"\"\"", raw"\"aaa\\\"aaa\"", raw"\"\x27\"")
    println(length(literal), " ", length(unescape_string(literal[2:end-1])), " ", length(repr(literal)), " ", Meta.parse(literal))
end
react(s) = foldl((stack, c) -> !isempty(stack) && abs(last(stack) - c) == 32 ? (pop!(stack); stack) : push!(stack, c), s; init=Char[])
println(join(react("dabAcCaCBAcCcaDA")), " ", minimum(c -> length(react(replace("dabAcCaCBAcCcaDA", Regex("$c", "i") => ""))), 'a':'d'))
function expand(s)
    m = match(r"\((\d+)x(\d+)\)", s)
    m === nothing && return length(s)
    n, times = parse.(Int, m.captures)
    start = m.offset + length(m.match)
    m.offset - 1 + times * expand(SubString(s, start, start + n - 1)) + expand(s[start+n:end])
end
println(expand("(27x12)(20x12)(13x14)(7x10)(1x12)A"), " ", sum(m -> parse(Int, m.match), eachmatch(r"-?\d+", """{"a":[-1,12],"b":4}""")))
