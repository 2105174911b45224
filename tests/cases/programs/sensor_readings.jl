# Statistics of readings with gaps, in a formatted report.
using Statistics, Printf
raw = "12.5, 13.1, NA, 11.8, 14.0, , 1e1, -3, 15.25"
readings = [something(tryparse(Float64, strip(s)), missing) for s in split(raw, ",")]
println(readings, " ", eltype(readings))
valid = collect(skipmissing(readings))
println(count(ismissing, readings), " ", mean(readings), " ", round(mean(valid); digits=3), " ", median(valid), " ", extrema(valid))
println(round.(quantile(valid, [0.25, 0.75]), digits=2), " ", round(var(valid, corrected=false), sigdigits=4), " ", argmax(skipmissing(readings)))
println(readings .> 12, " ", any(readings .> 12), " ", all(readings .> -5), " ", sort(readings, rev=true)[1:3])
println(replace(readings, missing => 0.0), " ", findall(ismissing, readings))
moving = [mean(@view valid[i-2:i]) for i in 3:length(valid)]
println(join((@sprintf("%.1f", m) for m in moving), " → "))
geometric(xs) = exp(mean(log, xs))
harmonic(xs) = length(xs) / sum(inv, xs)
@printf("A=%.4f G=%.4f H=%.4f RMS=%.4f\n", mean(1:10), geometric(1:10), harmonic(1:10), sqrt(mean(abs2, 1:10)))
edges = range(-5, 20; step=5)
for (lo, hi) in zip(edges, Iterators.drop(edges, 1))
    n = count(x -> lo <= x < hi, valid)
    println(lpad("[$lo, $hi)", 9), ' ', rpad(repeat('#', n), 7), round(Int, 100n / length(valid)), '%')
end
benford = [count(x -> first(string(x)) == '0' + d, (big(2)^k for k in 1:200)) / 200 for d in 1:9]
println(round(cor(benford, log10.(1 .+ 1 ./ (1:9))), digits=3))
xs = 1.0:length(valid)
β = [ones(length(xs)) xs] \ valid
println(round.(β; digits=4))
