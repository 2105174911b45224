# Parses blocks of a puzzle input and simulates monkeys that throw items.
const INPUT = """
Monkey 0:
  Starting items: 79, 98
  Operation: new = old * 19
  Test: divisible by 23
    If true: throw to monkey 2
    If false: throw to monkey 1

Monkey 1:
  Starting items: 54, 65, 75, 74
  Operation: new = old + 6
  Test: divisible by 19
    If true: throw to monkey 2
    If false: throw to monkey 0

Monkey 2:
  Starting items: 79, 60, 97
  Operation: new = old * old
  Test: divisible by 13
    If true: throw to monkey 1
    If false: throw to monkey 0
"""

Base.@kwdef mutable struct Monkey
    items::Vector{Int}
    op::Function
    divisor::Int
    targets::NTuple{2,Int}
    inspected::Int = 0
end

ints(s) = [parse(Int, m.match) for m in eachmatch(r"-?\d+", s)]

function Base.parse(::Type{Monkey}, block)
    _, items, op, rest... = strip.(split(block, '\n', keepempty=false))
    f = eval(Meta.parse("old -> " * last(split(op, " = "))))
    d, t, e = only.(ints.(rest))
    Monkey(; items=ints(items), op=f, divisor=d, targets=(t + 1, e + 1))
end

function play!(monkeys, rounds; relief=x -> x ÷ 3)
    for _ in 1:rounds, m in monkeys
        while !isempty(m.items)
            worry = relief(Base.invokelatest(m.op, popfirst!(m.items)))
            m.inspected += 1
            push!(monkeys[m.targets[2-iszero(worry % m.divisor)]].items, worry)
        end
    end
    prod(partialsort(getfield.(monkeys, :inspected), 1:2, rev=true))
end

monkeys = parse.(Monkey, split(INPUT, "\n\n"))
modulus = mapreduce(m -> m.divisor, lcm, monkeys)
@show play!(deepcopy(monkeys), 3)
@show play!(monkeys, 500, relief=Base.Fix2(mod, modulus))
