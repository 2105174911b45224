# Values are written as JSON, on one line or indented.
# tiers: auto
using JSON, Dates

struct Point
    x::Int
    label::Union{String,Nothing}
    tags::Vector{String}
end
struct Money
    cents::Int
end
JSON.lower(money::Money) = money.cents / 100
mutable struct Node
    next::Any
end
loop = Node(nothing)
loop.next = loop
shared = [1]
@enum Fruit apple

for value in Any[nothing, missing, true, -1, 0xff, big(2)^70, 1.0, 1e21, 1f-7, 1 // 4, "é\"\\/\n\x01\x7f", 'c', :s, apple,
                 Date(2020, 1, 2), DateTime(2020, 1, 2, 3), v"1.2", Base.UUID(1), [], (1, "a"), Set([1]), 1:3, [1 2; 3 4],
                 (b = 1, a = [Money(150)]), Dict("b" => 1, "a" => Dict(2 => 3)), :k => 1, [:k => 1], Point(1, nothing, []),
                 loop, [shared, shared], JSONText("[1, 2]"), JSON.parse("""{"z": 1, "a": 2}"""), (2i for i in 1:2)]
    println(JSON.json(value))
end

table = (name = "a", scores = [1, 2], none = [], inner = (empty = Dict(), deep = [[1], (x = 1,)]))
println(JSON.json(table; pretty = true))
println(JSON.json((scores = [1, 2],); pretty = 1, inline_limit = 3))
JSON.print(stdout, [1], 4)
println()
println(JSON.json(Point(1, nothing, []); omit_null = true), JSON.json(Point(1, "a", []); omit_empty = true))
println(JSON.json([NaN, Inf, -Inf]; allownan = true), JSON.json([NaN]; allownan = true, nan = "null"))
println(JSON.json([Float64(pi)]; float_style = :fixed, float_precision = 2))
println(JSON.json(JSON.parse("""{"z": 1, "a": 2}"""); sort_keys = true))
JSON.json(stdout, [(a = 1,), [2]]; jsonlines = true)
try
    JSON.json([NaN])
catch error
    println(typeof(error))
end
