# Jobs as named tuples and structs: grouping, ordering and matching.
jobs = [(name=:a, start=1, stop=4), (name=:b, start=3, stop=5), (name=:c, start=0, stop=6), (name=:d, start=5, stop=7), (name=:e, start=8, stop=9)]
chosen = foldl(sort(jobs, by=j -> j.stop); init=empty(jobs)) do acc, j
    isempty(acc) || acc[end].stop <= j.start ? push!(acc, j) : acc
end
println(getindex.(chosen, :name), " ", chosen[1:1])
events = sort!(vcat([[(j.start, +1), (j.stop, -1)] for j in jobs]...))
println(maximum(cumsum(last.(events))), " ", map(j -> (; j..., length=j.stop - j.start), jobs)[end])
columns = (; (k => [j[k] for j in jobs] for k in keys(first(jobs)))...)
println(columns, " ", map(length, columns), " ", NamedTuple{(:stop, :name)}(jobs[1]))
display(jobs[1:2])
function stable_matching(men, women)
    partner = zeros(Int, size(women, 1))
    next, free = ones(Int, size(men, 1)), collect(axes(men, 1))
    rank = mapslices(invperm, women; dims=2)
    while !isempty(free)
        m = popfirst!(free)
        w = men[m, next[m]]
        next[m] += 1
        if partner[w] == 0 || rank[w, m] < rank[w, partner[w]]
            partner[w] > 0 && push!(free, partner[w])
            partner[w] = m
        else
            push!(free, m)
        end
    end
    partner
end
println(stable_matching([1 2 3; 1 3 2; 2 1 3], [2 1 3; 1 2 3; 3 2 1]))
cost = [4 1 3; 2 0 5; 3 2 2]
assignments = [collect(p) for p in Iterators.product(1:3, 1:3, 1:3) if allunique(p)]
println(findmin(p -> sum(cost[CartesianIndex.(1:3, p)]), assignments), " ", cost .- minimum(cost, dims=2))
@enum Priority low medium high
tasks = ["x" => high, "y" => low, "z" => high]
println(sort(tasks, by=last, rev=true), " ", [count(==(p) ∘ last, tasks) for p in instances(Priority)], " ", maximum(last.(tasks)))
