# JSON is read into dictionaries and vectors, or into the types that a program names.
# tiers: auto
using JSON, Dates

data = JSON.parse("""\ufeff {"b": 1, "a": [1.5, -2e2, null, true, "\\u00e9\\ud83d\\ude00\\n"],\r\n "c": {"d": {}}, "b": 2}""")
println(typeof(data), " ", data.b, " ", data["a"], " ", data[:c].d, " ", haskey(data, :a), " ", get(data, "z", 0))
data.e = 5
delete!(data, "a")
println(sort(propertynames(data) |> collect), " ", data == Dict("b" => 2, "c" => Dict("d" => Dict()), "e" => 5))
println(collect(keys(JSON.parse("""{"z": 1, "y": 2, "x": 3}"""))))

for text in ["9223372036854775807", "-9223372036854775807", "1"^50, "1e400", "1.0", "[]", "\"\""]
    println(typeof(JSON.parse(text)))
end
println(JSON.parse("""{"a": {"b": null}}"""; dicttype = Dict{Symbol,Any}))
println(JSON.parse("[null]"; null = missing))
println(JSON.parse("[NaN, {\"a\":Infinity}, -Infinity]"; allownan = true)[[1, 3]])
println(JSON.parse("[nan,1.5]"; allownan = true, nan = "nan"))
println(JSON.parse("1\r\n[2]\n\"a\"\n"; jsonlines = true))
println(JSON.parse(IOBuffer("[1]")), JSON.parse(Vector{UInt8}("[2]")))
println(map(JSON.isvalidjson, ["[1]", "[1,]", "", "{\"a\" 1}", "NaN", "01", "'a'"]))

@enum Role admin guest
struct Person
    name::String
    role::Role
    born::Date
    email::Union{String,Nothing}
    score::Union{Float64,Missing}
    tags::Vector{Symbol}
end
people = """[{"name": "Ada", "role": "admin", "born": "1815-12-10", "score": null, "tags": ["x"], "other": 1}]"""
println(JSON.parse(people, Vector{Person}))
println(JSON.parse("[[1, 2], [3, 4], [5, 6]]", Matrix{Float64}))
println(JSON.parse("""{"a": [1, "x"]}""", Dict{String,Tuple{Int,String}}))
println(JSON.parse("""{"y": 2, "x": 1}""", @NamedTuple{x::Int, y::Float64}))
println(JSON.parse("[1, 1]", Set{Int}), " ", JSON.parse("""{"1": 2}""", Dict{Int,Int}))
