# `deserialize` gives back what `serialize` was given, with its sharing and its cycles.
# tiers: auto
using Serialization

round_trip(x) = (io = IOBuffer(); serialize(io, x); deserialize(seekstart(io)))

struct Point{T}
    x::T
    y::T
end

mutable struct Node
    const name::String
    parent::Union{Node,Nothing}
    children::Vector{Node}
end

@enum Colour red green

for x in Any[1, -0.0, 'é', true, "text", :name, nothing, missing, (1, "a"), (a = 1, b = [2]), big(2)^100, 3 // 4, 1:2:9,
    [1 2; 3 4], Any[1, "a"], Dict(:a => [1.5]), Set([3]), Point(1.5, 2.5), green, r"a+"i, sin, Vector{<:Real},
    Union{Int,Nothing}, Tuple{Int,String}, Base, Float32[]]
    y = round_trip(x)
    println(isequal(x, y), ' ', typeof(y) === typeof(x) || x isa Type)
end

root = Node("root", nothing, Node[])
push!(root.children, Node("leaf", root, Node[]))
copied = round_trip([root, root])
println(copied[1] === copied[2], ' ', copied[1].children[1].parent === copied[1], ' ', copied[1] !== root)
println(isassigned(round_trip(Vector{String}(undef, 1)), 1))

io = IOBuffer()
serialize(io, 1)
serialize(io, "two")
seekstart(io)
println(deserialize(io), deserialize(io), eof(io))
