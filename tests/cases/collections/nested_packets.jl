# Nested vectors and dictionaries of mixed values.
compare(a::Int, b::Int) = cmp(a, b)
compare(a::Int, b::Vector) = compare([a], b)
compare(a::Vector, b::Int) = compare(a, [b])
function compare(a::Vector, b::Vector)
    for c in Iterators.map(compare, a, b)
        c == 0 || return c
    end
    cmp(length(a), length(b))
end
packets = eval.(Meta.parse.(["[[1],[2,3,4]]", "[[1],4]", "[9]", "[[8,7,6]]", "[]", "[[[]]]", "[[]]", "[1,[2,[3]],8]"]))
sort!(packets, lt=(a, b) -> compare(a, b) < 0)
foreach(println, packets)
display(packets)
depth(x) = x isa Vector ? 1 + maximum(depth, x; init=0) : 0
println(depth.(packets))
config = Dict("server" => Dict("ports" => [80, 443]))
other = deepcopy(config)
push!(other["server"]["ports"], 8080)
println(config, other, config == other)
tojson(d::AbstractDict) = "{" * join(("\"$k\":" * tojson(d[k]) for k in sort!([keys(d)...])), ",") * "}"
tojson(v::Union{AbstractVector,Tuple}) = "[" * join(map(tojson, v), ",") * "]"
tojson(x) = x === nothing ? "null" : repr(x)
doc = Dict{String,Any}("a" => [1, "two", nothing, (3.5, true)], "b" => Dict())
get!(doc, "c", Any[])
push!(doc["c"], Dict("d" => 1:2))
println(tojson(doc), " ", doc["a"], doc["c"])
trie = Dict{Char,Any}()
foldl((node, c) -> get!(Dict{Char,Any}, node, c), "hi"; init=trie)
println(trie)
