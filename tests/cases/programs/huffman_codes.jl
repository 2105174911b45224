# Builds a prefix code, and packs text into bytes.
abstract type Tree end
struct Leaf <: Tree
    char::Char
    weight::Int
end
struct Branch <: Tree
    left::Tree
    right::Tree
    weight::Int
end
function build(text)
    trees = Tree[Leaf(c, count(c, text)) for c in sort(unique(text))]
    while length(trees) > 1
        sort!(trees, by=t -> t.weight, alg=MergeSort)
        a, b = splice!(trees, 1:2)
        push!(trees, Branch(a, b, a.weight + b.weight))
    end
    trees[]
end
codes(t::Leaf, prefix="") = [t.char => prefix]
codes(t::Branch, prefix="") = [codes(t.left, prefix * '0'); codes(t.right, prefix * '1')]

text = "this is an example\n"
table = Dict(codes(build(text)))
for (c, code) in sort(collect(table), by=reverse)[1:4]
    println(repr(c), "\t", code)
end
bits = join(table[c] for c in text)
io = IOBuffer()
write(io, hton(UInt16(length(bits))))
foreach(byte -> write(io, parse(UInt8, rpad(byte, 8, '0'), base=2)), Iterators.partition(bits, 8))
packed = take!(io)
println(length(packed), " ", packed[1:4])
io = IOBuffer(packed)
n = ntoh(read(io, UInt16))
unpacked = first(prod(bitstring, read(io)), n)
print(replace(unpacked, (reverse(p) for p in table)...))
