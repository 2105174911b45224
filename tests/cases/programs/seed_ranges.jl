# Maps ranges of numbers through tables, and merges intervals.
text = """
seeds: 79 14 55 13

seed-to-soil map:
50 98 2
52 50 48

soil-to-fertilizer map:
0 15 37
37 52 2
39 0 15
"""
lines = readlines(IOBuffer(text))
seeds = parse.(Int64, split(split(lines[1], ": ")[2]))
breaks = [findall(isempty, lines); length(lines) + 1]
maps = [[(range(src, length=n), dst - src) for (dst, src, n) in (map(x -> parse(Int, x), split(l)) for l in lines[a+2:b-1])] for (a, b) in zip(breaks, breaks[2:end])]
println(maps[1])
lookup(x, table) = x + sum((shift for (r, shift) in table if x ∈ r), init=0)
println(minimum(s -> reduce(lookup, maps, init=s), seeds))

function spread(ranges, table)
    done = UnitRange{Int}[]
    for (r, shift) in table
        append!(done, filter(!isempty, [(x ∩ r) .+ shift for x in ranges]))
        ranges = [part for x in ranges for part in (x.start:min(x.stop, r.start - 1), max(x.start, r.stop + 1):x.stop) if !isempty(part)]
    end
    sort!(vcat(done, ranges); by=first)
end
ranges = [a:a+n-1 for (a, n) in eachcol(reshape(seeds, 2, :))]
println(foldl(spread, maps; init=ranges))

pairs_ = [Tuple(UnitRange(parse.(Int, split(p, '-'))...) for p in split(l, ',')) for l in ["2-4,6-8", "2-8,3-7", "5-7,7-9"]]
println(count(((a, b),) -> a ⊆ b || b ⊆ a, pairs_), count(p -> !isdisjoint(p...), pairs_))
extrapolate(v) = all(==(0), v) ? 0 : v[end] + extrapolate(diff(v))
println(extrapolate.([[0, 3, 6, 9], [10, 13, 16, 21, 30, 45]]))
compress(v) = join((length(r) > 2 ? "$(r[1])-$(r[end])" : join(r, ",") for r in (v[a+1:b] for (a, b) in (c = [0; findall(>(1), diff(v)); length(v)]; zip(c, c[2:end])))), ",")
println(compress([-6, -3, -2, -1, 0, 1, 3, 4, 7]))
