# Queues inside keyword structs, and cycles found by remembering states.
Base.@kwdef mutable struct Monkey
    items::Vector{Int} = []
    op::Function
    divisor::Int
    targets::NTuple{2,Int}
    seen::Int = 0
end
monkeys = [Monkey(items=[79, 98], op=x -> 19x, divisor=23, targets=(2, 3)), Monkey(items=[54, 65, 75, 74], op=Base.Fix1(+, 6), divisor=19, targets=(2, 0)),
    Monkey(items=[79, 60, 97], op=abs2, divisor=13, targets=(1, 3)), Monkey(items=[74], op=x -> x + 3, divisor=17, targets=(0, 1))]
function play(ms, rounds)
    modulus = lcm(getfield.(ms, :divisor))
    for _ in 1:rounds, m in ms
        m.seen += length(m.items)
        map!(x -> m.op(x) % modulus, m.items, m.items)
        hit = m.items .% m.divisor .== 0
        append!.(getfield.(ms[collect(m.targets).+1], :items), (m.items[hit], m.items[.!hit]))
        empty!(m.items)
    end
    prod(last(sort(map(m -> m.seen, ms)), 2))
end
println(play(deepcopy(monkeys), 20), " ", monkeys[1].items)
function redistribute(banks)
    seen = Dict(copy(banks) => 0)
    for step in Iterators.countfrom()
        n, i = findmax(banks)
        banks[i] = 0
        foreach(j -> banks[mod1(j, end)] += 1, i .+ (1:n))
        first_seen = get!(seen, copy(banks), step)
        first_seen < step && return step, step - first_seen
    end
end
println(redistribute([0, 2, 7, 0]))
rope = fill(0 + 0im, 3)
visited = Set(rope)
for (d, n) in [(1, 4), (im, 4), (-1, 3)], _ in 1:n
    rope[1] += d
    for k in Iterators.drop(eachindex(rope), 1)
        gap = rope[k-1] - rope[k]
        maximum(abs, reim(gap)) > 1 && (rope[k] += complex(sign.(reim(gap))...))
    end
    push!(visited, last(rope))
end
println(sort(collect(visited), by=reim))
