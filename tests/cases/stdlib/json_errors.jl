# What is wrong with JSON is reported with its place, and nesting has a limit. The wording is Fourtrack's own.
# tiers: auto
using JSON

function report(f)
    try
        println(f())
    catch error
        println(error.msg)
    end
end

for text in ["{\n  \"é\": 1,\n}", "[1, 2", "", "[\"a\tb\"]", "[NaN]", "[-Infinity]", "// a\n1", "[1] 2", "\"\xff\""]
    report(() -> JSON.parse(text))
end
report(() -> JSON.parse("[NaN, Infinity, oops]"; allownan = true))
report(() -> JSON.parse("{NaN: 1}"; allownan = true))
report(() -> JSON.parse("1\n\n[2 3]\n"; jsonlines = true))

deep = JSON.parse("["^1000 * "]"^1000)
println(length(JSON.json(deep)))
report(() -> JSON.parse("[\n"^1001))
report(() -> JSON.json([deep]))
report(() -> JSON.json(sin))

@kwdef struct Server
    host::String
    port::Int = 80
    proxy::Union{String,Nothing}
end
report(() -> JSON.parse("""[{"host": "a"}]""", Vector{Server}))
report(() -> JSON.parse("""[{"host": "a"}, {"host": "b", "port": 1.5}]""", Vector{Server}))
report(() -> JSON.parse("""{"port": 1}""", Server))
report(() -> JSON.parse("[[1], [2, 3]]", Matrix{Int}))
report(() -> JSON.parse("[1, 2.5]"; inttype = Int8) .|> typeof)

struct Celsius
    degrees::Float64
end
JSON.lift(::Type{Celsius}, text::String) = Celsius(parse(Float64, chop(text)))
report(() -> JSON.parse("""["21.5C"]""", Vector{Celsius}))
report(() -> JSON.parse("[21.5]", Vector{Celsius}))
