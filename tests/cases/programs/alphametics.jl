# Solves letter puzzles and small logic puzzles by search.
struct Permutations{T}
    items::Vector{T}
    k::Int
end
Base.IteratorSize(::Type{<:Permutations}) = Base.SizeUnknown()
Base.eltype(::Type{Permutations{T}}) where {T} = Vector{T}
function Base.iterate(p::Permutations, order=collect(eachindex(p.items)))
    isempty(order) && return
    result = p.items[order[1:p.k]]
    reverse!(order, p.k + 1)
    i = findlast(<(0), -diff(order))
    i === nothing && return result, empty!(order)
    j = findlast(>(order[i]), order)
    order[[i, j]] = order[[j, i]]
    result, reverse!(order, i + 1, length(order))
end

function solve(puzzle)
    words = getproperty.(eachmatch(r"[A-Z]+", puzzle), :match)
    letters = unique(Iterators.flatten(words))
    weights = zeros(Int, length(letters))
    for (n, word) in enumerate(words), (place, c) in enumerate(Iterators.reverse(word))
        weights[findfirst(==(c), letters)] += (n == lastindex(words) ? -1 : 1) * 10^(place - 1)
    end
    leading = letters .∈ Ref(first.(words))
    for p in Permutations(collect(0:9), length(letters))
        iszero(weights'p) && all(!iszero, p[leading]) && return sort!(letters .=> p)
    end
end
println(solve("I + BB == ILL"), solve("AS + A == MOM"), solve("A == B"))

let
    floors = first(Iterators.filter(Permutations([1:5;], 5)) do (baker, cooper, fletcher, miller, smith)
        baker ≠ 5 && cooper ≠ 1 && 1 < fletcher < 5 && miller > cooper && abs(smith - fletcher) > 1 && abs(cooper - fletcher) > 1
    end)
    println(NamedTuple{(:baker, :cooper, :fletcher, :miller, :smith)}(floors))
end
