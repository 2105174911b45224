# Scoring dice and cards by counting.
tally(xs) = [x => count(==(x), xs) for x in sort(unique(xs))]
const CATEGORIES = Dict(
    "yacht" => d -> allequal(d) ? 50 : 0,
    "full house" => d -> sort(last.(tally(d))) == [2, 3] ? sum(d) : 0,
    "little straight" => d -> sort(d) == 1:5 ? 30 : 0,
    ("ones twos threes" |> split .=> [d -> sum(d[d.==k]) for k in 1:3])...)
for name in sort(collect(keys(CATEGORIES)))
    println(name, ": ", CATEGORIES[name].([[2, 2, 4, 4, 4], [3, 5, 4, 1, 2], fill(1, 5)]))
end
function strength(hand)
    cards = split(hand)
    ranks = [findfirst(==(c[1:end-1]), [string.(2:10); split("J Q K A")]) for c in cards]
    groups = sort(reverse.(tally(ranks)), rev=true)
    straight = length(groups) == 5 && -(extrema(ranks)...) == -4
    flush = length(Set(last.(cards))) == 1
    (straight && flush, first.(groups) >= [3, 2], flush, straight, first.(groups), last.(groups))
end
hands = ["4S 5H 4C 8D 4H", "2S 4S 5S 6S 7S", "10D JH QS KD AC", "3H 3S 3D 9C 9D"]
println(hands[strength.(hands).==[maximum(strength, hands)]], " ", sortperm(hands, by=strength), " ", strength(hands[1]))
function bowling(rolls)
    total, rest = 0, @view rolls[:]
    for _ in 1:10
        total += sum(rest[1:(rest[1] == 10 || sum(rest[1:2]) == 10 ? 3 : 2)])
        rest = @view rest[(rest[1] == 10 ? 2 : 3):end]
    end
    total
end
println(bowling(fill(10, 12)), " ", bowling([repeat([9, 1], 10); 9]))
chain(stones, open) = isempty(stones) || any(i -> open in stones[i] && chain(deleteat!(copy(stones), i), sum(stones[i]) - open), eachindex(stones))
println(chain([(1, 2), (3, 1), (2, 3)], 1), " ", partialsort([30, 70, 10, 90], 1:3; rev=true), " ", first(sort([40]), 3))
