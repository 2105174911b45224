# Reads rows of bits and numbers, as puzzle inputs have them.
data = split("00100 11110 10110 10111 10101 01111 00111 11100 10000 11001 00010 01010")
bits = mapreduce(line -> permutedims(collect(line) .== '1'), vcat, data)
todecimal(v) = parse(Int, join(Int.(v)); base=2)
γ = vec(sum(bits, dims=1) .≥ size(bits, 1) / 2)
println(todecimal(γ) * todecimal(.!γ))
function rating(rows, keep)
    for i in eachindex(first(rows))
        length(rows) == 1 && break
        bit = '0' + keep(2count(r -> r[i] == '1', rows), length(rows))
        rows = filter(r -> r[i] == bit, rows)
    end
    parse(Int, "0b" * only(rows))
end
println(rating(data, ≥) * rating(data, <))

crates, moves = split("    [D]    \n[N] [C]    \n[Z] [M] [P]\n 1   2   3 \n\nmove 1 from 2 to 1\nmove 3 from 1 to 3\n", "\n\n")
rows = reverse(split(crates, '\n'))[2:end]
stacks = [[r[i] for r in rows if r[i] != ' '] for i in 2:4:length(rows[1])]
for line in eachline(IOBuffer(moves))
    n, from, to = parse.(Int, split(line)[2:2:end])
    append!(stacks[to], splice!(stacks[from], lastindex(stacks[from])-n+1:lastindex(stacks[from])))
end
println(map(String, stacks))

signal = "mjqjpqmgbljsphdztnvjfqwrcgsmlb"
println(findfirst(i -> i >= 4 && allunique(signal[i-3:i]), 1:length(signal)))
priority(c) = findfirst(==(c), ['a':'z'; 'A':'Z'])
println(sum(s -> priority(only(s[1:end÷2] ∩ s[end÷2+1:end])), ["vJrwpWtwJgWrhcsFMMfFFhFp", "PmmdzqPrVvPwwTWBwg"]))
names = split("one two three four five six seven eight nine")
pattern = Regex("\\d|" * join(names, "|"))
value(m) = something(findfirst(==(m.match), names), tryparse(Int, m.match))
println([let v = value.(eachmatch(pattern, l; overlap=true)); 10v[begin] + v[end] end for l in ("two1nine", "zoneight234", "twone")])
HASH(s) = foldl((h, c) -> (h + UInt8(c)) * 0x11, s, init=0x00)
println(sum(HASH, eachsplit("rn=1,cm-,qp=3", ',')), " ", Int(HASH("HASH")))
