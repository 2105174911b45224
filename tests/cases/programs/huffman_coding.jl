abstract type HuffmanTree end
struct HuffmanLeaf <: HuffmanTree
    ch::Char
    freq::Int
end
struct HuffmanNode <: HuffmanTree
    freq::Int
    left::HuffmanTree
    right::HuffmanTree
end
Base.isless(a::HuffmanTree, b::HuffmanTree) = a.freq < b.freq

function frequencies(s)
    d = Dict{Char,Int}()
    foreach(c -> d[c] = get(d, c, 0) + 1, s)
    sort!(collect(d), by = p -> (p.second, p.first))
end

function build(table)
    trees::Vector{HuffmanTree} = [HuffmanLeaf(ch, fq) for (ch, fq) in table]
    while length(trees) > 1
        a, b = splice!(trees, 1:2)
        node = HuffmanNode(a.freq + b.freq, a, b)
        insert!(trees, searchsortedlast(trees, node) + 1, node)
    end
    only(trees)
end

codes(leaf::HuffmanLeaf, prefix) = [leaf.ch => prefix]
codes(n::HuffmanNode, prefix = BitVector()) = [codes(n.left, [prefix; false]); codes(n.right, [prefix; true])]

function decode(root, bits)
    out, node = IOBuffer(), root
    for b in bits
        node = getfield(node, b ? :right : :left)
        if node isa HuffmanLeaf
            write(out, node.ch)
            node = root
        end
    end
    String(take!(out))
end

message = "this is an example for huffman encoding ✓"
tree = build(frequencies(message))
table = Dict(codes(tree))
for (ch, code) in first(codes(tree), 6)
    println(repr(ch), "\t", join(Int.(code)))
end
bits = mapreduce(c -> table[c], vcat, message)
println(length(bits), " of ", 8sizeof(message), " bits, ", typeof(bits), ", ", decode(tree, bits) == message)
