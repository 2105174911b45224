# Intervals as ranges: overlap, merging and mapping.
parse_range(s) = UnitRange(parse.(Int, split(s, '-'))...)
jobs = [parse_range.(split(l, ',')) for l in ["2-4,6-8", "5-7,7-9", "2-8,3-7", "6-6,4-6"]]
println(count(((a, b),) -> a ⊆ b || a ⊇ b, jobs), " ", count(p -> !isempty(∩(p...)), jobs))
function coalesce_ranges(rs)
    out = UnitRange{Int}[]
    for r in sort(rs, by=first)
        if !isempty(out) && r.start <= out[end].stop + 1
            out[end] = out[end].start:max(out[end].stop, r.stop)
        else
            push!(out, r)
        end
    end
    out
end
merged = coalesce_ranges([12:14, 1:3, 2:6, 9:9, 10:11])
println(merged, " ", sum(length, merged), " ", merged[1] .+ 10, " ", findfirst(r -> 10 in r, merged), " ", sort([3:4, 1:9, 1:2]))
grades = Dict(90:100 => 'A', 80:89 => 'B', 0:79 => 'C')
println([only(g for (r, g) in grades if s ∈ r) for s in (95, 80, 3)])
priority = Dict(zip(['a':'z'; 'A':'Z'], 1:52))
println(sum(priority[only(intersect(Iterators.partition(s, length(s) ÷ 2)...))] for s in ["vJrwpWtwJgWrhcsFMMfFFhFp", "PmmdzqPrVvPwwTWBwg"]))
line(a, b) = a == b ? Iterators.repeated(a) : a:sign(b - a):b
println(collect(zip(line(1, 3), line(9, 7))), collect(zip(line(2, 2), line(1, 2))))
signal = "mjqjpqmgbljsphdztnvjfqwrcgsmlb"
println(findfirst(i -> allunique(signal[i:i+3]), 1:length(signal)-3) + 3)
println(10:-3:1, collect(10:-3:1), length(0:0.1:1), (0:0.25:1)[end-1], reverse(1:2:8), 'a':'e' |> identity, join('z':-5:'a'))
