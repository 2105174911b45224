# Definitions and assignments that macros and test suites write.
let
    # At top level, a local function's signature can compute with local variables.
    Either{L} = Union{Some{L},Nothing}
    first_of(x::Either{L}) where {L} = x
    double(x) = 2x
    name(::typeof(double)) = "double"
    Element = Vector{Int}
    name(::eltype(Element)) = "element"
    println(first_of(Some(1)), " ", name(double), " ", name(1))

    (one(), two), rest()... = (1, 2), 3, 4
    println(one(), two, rest())

    struct Unit end
    Unit(x) = Unit()
end
println(Unit(1))

const Numbers = Vararg{Int}
count_numbers(numbers::Numbers) = length(numbers)
letters(xs... = ("a", "b")...) = xs
println(count_numbers(1, 2, 3), letters(), <:((Int, Real)...))

println([(pair = (i, j); i = 0; pair) for i in 1:2 for j in 1:2])

function converted(x)::Float64
    for attempt in 1:2
        try
            attempt == 2 && return x
        finally
            print(attempt, " ")
        end
    end
    return 0
end
println(converted(3))

module Counting
calls = 0
macro count()
    return :(calls += 1)
end
macro double_as(name)
    return :($(esc(name))($(esc(:x))) = 2x)
end
const origin = "Counting"
end
macro Counting.count(label)
    return :origin
end
const origin = "Main"
Counting.@count
Counting.@double_as twice
println(Counting.calls, " ", twice(4), " ", Counting.@count "label")

total = 0
@eval begin
    $(Expr(:softscope, true))
    for i in 1:3
        total += i
    end
end
println(total)

function snapshot(x::T) where {T}
    before = Base.@locals
    y = 2
    return (sort!(collect(keys(before))), (() -> Base.@locals()[:y])())
end
println(snapshot(1))
