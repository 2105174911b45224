# Graphs as dictionaries of names.
orbits = Dict(reverse(Pair(split(s, ')')...)) for s in split("COM)B B)C C)D B)G D)YOU G)SAN"))
ancestors(x) = haskey(orbits, x) ? [orbits[x]; ancestors(orbits[x])] : String[]
println(sum(length ∘ ancestors, keys(orbits)), " ", symdiff(ancestors("YOU"), ancestors("SAN")), " ", only(setdiff(values(orbits), keys(orbits))))
links = [Set(split(l, '-')) for l in split("a-b b-c a-c c-d b-d")]
nodes = sort(collect(union(links...)))
neighbours = Dict(n => setdiff(union(filter(∋(n), links)...), [n]) for n in nodes)
function cliques(R, P, X)
    isempty(P ∪ X) && return [sort(collect(R))]
    found = []
    for v in sort(collect(P))
        append!(found, cliques(R ∪ [v], P ∩ neighbours[v], X ∩ neighbours[v]))
        delete!(P, v)
        push!(X, v)
    end
    found
end
println(join.(cliques(Set{String}(), Set(nodes), Set{String}()), ","), " ", [b in neighbours[a] for a in nodes, b in nodes])
