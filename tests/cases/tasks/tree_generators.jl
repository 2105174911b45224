# Recursive generators are suspended many frames deep, and are merged.
struct Node
    left::Union{Node,Nothing}
    value::Int
    right::Union{Node,Nothing}
end
build(range) = isempty(range) ? nothing : (mid = (length(range) + 1) ÷ 2; Node(build(range[1:mid-1]), range[mid], build(range[mid+1:end])))
visit(out, ::Nothing) = nothing
visit(out, node::Node) = (visit(out, node.left); put!(out, node.value); visit(out, node.right))
leaves(range) = Channel{Int}(out -> visit(out, build(range)))
println(sum(a * b for (a, b) in zip(leaves(1:500), leaves(2:2:1000))))
walks = [leaves(k:k:40k) for k in 1:40]
println([sum(take!, walks) for _ in 1:40][[1, 20, 40]])
println(all(isempty ∘ collect, walks))
