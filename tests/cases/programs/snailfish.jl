# Evaluates puzzle input as code, and compares nested lists.
compare(a::Int, b::Int) = cmp(a, b)
compare(a::Vector, b::Int) = compare(a, [b])
compare(a::Int, b::Vector) = compare([a], b)
function compare(a::Vector, b::Vector)
    for c in Iterators.map(compare, a, b)
        c == 0 || return c
    end
    sign(length(a) - length(b))
end
packets = split("[1,1,3] [[1],[2,3,4]] [[1],4] [9] [[8,7,6]] [] [[]] [[[]]]") .|> Meta.parse .|> eval
foreach(println, sort(packets, lt=(a, b) -> compare(a, b) < 0))

⊗(a, b) = a + b
⊕(a, b) = a * b
println(sum(eval ∘ Meta.parse ∘ (l -> replace(l, '+' => '⊗', '*' => '⊕')), ["1 + 2 * 3 + 4", "2 * 3 + (4 * 5)"]))

snafu(s) = evalpoly(5, [findfirst(c, "=-012") - 3 for c in reverse(s)])
snafu(n::Integer) = n == 0 ? "" : snafu((n + 2) ÷ 5) * "012=-"[n%5+1]
println(snafu("1=-0-2"), " ", snafu(314159265))

function blink(stone)
    stone == 0 && return (1,)
    n = ndigits(stone)
    iseven(n) ? divrem(stone, 10^(n >> 1)) : (2024stone,)
end
stones = Dict(125 => 1, 17 => 1)
for _ = 1:25
    global stones = mergewith(+, (Dict(s => n) for (stone, n) in stones for s in blink(stone))...)
end
println(sum(values(stones)))
race(t, d) = (δ = √(t^2 - 4d); ceil(Int, (t + δ) / 2) - floor(Int, (t - δ) / 2) - 1)
println(prod(race.((7, 15, 30), (9, 40, 200))))
presses = Rational[94 22; 34 67] \ [8400, 5400]
println(all(isinteger, presses) ? Int([3, 1]' * presses) : 0)
