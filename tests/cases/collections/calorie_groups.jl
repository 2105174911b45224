# Groups of numbers split at blank lines.
lines = ["1000", "2000", "", "4000", "", "5000", "6000", "", "700"]
values_or_gaps = tryparse.(Int, lines)
gaps = findall(isnothing, values_or_gaps)
groups = getindex.(Ref(values_or_gaps), UnitRange.([1; gaps .+ 1], [gaps .- 1; length(lines)]))
totals = sum.(groups)
println(groups, totals, " ", sum(sort(totals, rev=true)[1:3]), " ", sum(partialsort(totals, 1:2, rev=true)))
depths = [199, 200, 208, 210, 200, 207, 240]
println(count(>(0), diff(depths)), " ", sum(depths[4:end] .> depths[1:end-3]), " ", map(+, depths, depths[2:end], depths[3:end]))
left, right = eachrow(reshape([3, 4, 4, 3, 2, 5, 1, 3], 2, :))
println(sum(abs, sort(left) - sort(right)), " ", sum(x -> x * count(==(x), right), left))
safe(r) = (d = diff(r); all(∈(1:3), d) || all(∈(-3:-1), d))
println([any(i -> safe(r[eachindex(r).!=i]), eachindex(r)) for r in ([1, 3, 2, 4], [1, 2, 7, 8])])
