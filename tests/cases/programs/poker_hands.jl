# Ranks poker hands written with Unicode suits.
const RANKS = "23456789TJQKA"
@enum Kind::UInt8 begin
    high_card = 1
    one_pair
    two_pair
    three_of_a_kind
    straight
    flush_
    full_house
    four_of_a_kind
end

struct Card
    rank::Int
    suit::Char
end
Card(s::AbstractString) = Card(findfirst(first(s), RANKS) + 1, last(s))
Base.show(io::IO, c::Card) = print(io, RANKS[c.rank-1], c.suit)
Base.isless(a::Card, b::Card) = isless((a.rank, a.suit), (b.rank, b.suit))

function score(hand)
    ranks = [c.rank for c in hand]
    groups = sort!([(count(==(r), ranks), r) for r in Set(ranks)], rev=true)
    shape = first.(groups)
    kind = shape == [4, 1] ? four_of_a_kind :
           shape == [3, 2] ? full_house :
           allequal(c -> c.suit, hand) ? flush_ :
           all(isone, diff(sort(ranks))) ? straight :
           shape[1] == 3 ? three_of_a_kind : Kind(6 - length(shape))
    kind, last.(groups)
end

hands = [Card.(split(h)) for h in ("2♥ 2♦ 2♣ K♣ Q♦", "2♥ 5♥ 7♦ 8♣ 9♠", "T♥ J♦ Q♣ K♣ A♦", "2♥ 3♥ 2♦ 3♣ 3♦", "Q♣ T♣ 7♣ 6♣ 4♣", "4♥ 4♠ K♠ 5♦ 5♠")]
for hand in sort(hands, by=score)
    println(sort(hand), " => ", replace(string(score(hand)[1]), '_' => ' ') |> strip |> titlecase)
end
@show maximum(score, hands) typemax(Kind) Integer(straight)
deck = vec([Card(r, s) for r in 2:14, s in "♣♦♥♠"])
println(length(deck), " ", deck[end-2:end], " ", binomial(length(deck), 5))
