# Counting pairs in dictionaries, and ranking the counts.
template = "NNCB"
rules = Dict(Tuple(k) => only(v) for (k, v) in split.(split("CH>B HH>N CB>H NH>C HB>C HC>B HN>C NN>C BH>H NC>B NB>B BN>B BB>N BC>B CC>N CN>C"), '>'))
function countmap(xs)
    d = Dict{eltype(xs),Int}()
    for x in xs
        d[x] = get(d, x, 0) + 1
    end
    d
end
function grow(pairs)
    mergewith(+, (mergewith(+, Dict((a, rules[a, b]) => n), Dict((rules[a, b], b) => n)) for ((a, b), n) in pairs)...)
end
final = foldl((p, _) -> grow(p), 1:20; init=countmap(collect(zip(template, template[2:end]))))
letters = Dict(last(template) => 1)
for ((a, _), n) in final
    letters[a] = get!(letters, a, 0) + n
end
println(sort(collect(letters), by=last, rev=true))
println(-(reverse(extrema(values(letters)))...))
println(argmax(letters), " ", findmin(letters), " ", sort!(collect(keys(filter(((k, v),) -> v > 500_000, letters)))))
println(first.(sort(collect(pairs(letters)); by=x -> (-x.second, x.first))))
