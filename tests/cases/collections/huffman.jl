# A code tree built with a sorted vector, and bits kept in bit vectors.
abstract type Tree end
struct Leaf <: Tree
    symbol::Char
    weight::Int
end
struct Branch <: Tree
    children::NTuple{2,Tree}
    weight::Int
end
text = "abracadabra"
nodes = Tree[Leaf(c, count(c, text)) for c in sort(unique(text))]
while length(nodes) > 1
    sort!(nodes; by=n -> n.weight, rev=true, alg=MergeSort)
    pair = (pop!(nodes), pop!(nodes))
    push!(nodes, Branch(pair, sum(getproperty.(pair, :weight))))
end
codes(l::Leaf, prefix) = [l.symbol => prefix]
codes(b::Branch, prefix=BitVector()) = reduce(vcat, codes(c, [prefix; bit]) for (c, bit) in zip(b.children, (false, true)))
book = Dict(codes(nodes[]))
for c in sort!(collect(keys(book)), by=c -> (length(book[c]), c))
    println(c, " ", join(Int.(book[c])))
end
bits = mapreduce(c -> book[c], vcat, text)
println(length(bits), " ", count(bits), " ", [evalpoly(2, reverse(byte)) for byte in Iterators.partition(bits, 8)])
inverse = Dict(v => k for (k, v) in book)
buffer, out = Bool[], Char[]
for bit in bits
    haskey(inverse, push!(buffer, bit)) && (push!(out, inverse[buffer]); empty!(buffer))
end
println(String(out), " ", bits[1:6] .⊻ circshift(bits[1:6], 1), bits[1:6] << 2, bits[1:6] >> 1, .~bits[1:2])
p = [count(==(c), text) for c in Set(text)] ./ length(text)
println(round(-sum(p .* log2.(p)), digits=6))
