@enum Suit ♣ ♦ ♥ ♠
const FACES = "23456789TJQKA"

struct Card
    rank::Int8
    suit::Suit
    function Card(rank::Integer, suit::Suit)
        2 ≤ rank ≤ 14 || throw(DomainError(rank, "no such rank"))
        new(rank, suit)
    end
end
Card(text::AbstractString) = Card(findfirst(text[1], FACES) + 1, Suit(findfirst(text[2], "cdhs") - 1))
Base.:*(rank::Integer, suit::Suit) = Card(rank, suit)
Base.show(io::IO, c::Card) = print(io, FACES[c.rank-1], c.suit)

struct Hand
    cards::NTuple{5,Card}
end
macro hand_str(s)
    :(Hand(Tuple(Card.(split($s)))))
end

const KINDS = [:high_card, :pair, :two_pairs, :trips, :straight, :flush, :full_house, :quads, :straight_flush]
function score(hand::Hand)
    ranks = [c.rank for c in hand.cards]
    groups = sort!([(count(==(r), ranks), r) for r in unique(ranks)], rev = true)
    shape, order = first.(groups), last.(groups)
    order == [14; 5:-1:2] && (order = 5:-1:1)
    flush = allequal(c.suit for c in hand.cards)
    straight = length(order) == 5 && order[1] - order[end] == 4
    kind = straight && flush ? :straight_flush :
           shape == [4, 1] ? :quads :
           shape == [3, 2] ? :full_house :
           flush ? :flush :
           straight ? :straight :
           shape[1] == 3 ? :trips :
           shape[1:2] == [2, 2] ? :two_pairs :
           shape[1] == 2 ? :pair : :high_card
    findfirst(==(kind), KINDS), collect(Int, order)
end
Base.isless(a::Hand, b::Hand) = score(a) < score(b)

hands = [hand"2c 3d 4h 5s Ac", hand"Kh Kd 9s 9c 9h", Hand((2♠, 7♠, 9♠, 11♠, 14♠)), hand"Qh Qd 4s 4c Ah", hand"Qs Qc 4h 4d 2h"]
for (place, hand) in enumerate(sort(hands; rev = true))
    println(place, ". ", join(hand.cards, " "), "  ", titlecase(replace(string(KINDS[score(hand)[1]]), '_' => ' ')))
end

choose(items, k) = k == 0 ? [()] : [(x, rest...) for (i, x) in enumerate(items) for rest in choose(items[i+1:end], k - 1)]
deck = [r * s for r in 12:14, s in instances(Suit)]
tally = zeros(Int, length(KINDS))
for cards in choose(vec(deck), 5)
    tally[score(Hand(cards))[1]] += 1
end
println(deck, " ", filter(p -> p[2] > 0, KINDS .=> tally), " ", maximum(hands) === hands[2])
