# `===` and `objectid` take linear time on immutable values that share their parts.
struct Node
    left
    right
end
tree(depth, leaf) = depth == 0 ? leaf : (half = tree(depth - 1, leaf); Node(half, half))
unshared(depth, leaf) = depth == 0 ? leaf : Node(unshared(depth - 1, leaf), unshared(depth - 1, leaf))

println(tree(60, 1) === tree(60, 1), " ", tree(60, 1) === tree(60, 2))
println(Node(tree(60, 1), 1) === Node(tree(60, 1), 2), " ", Node(1, tree(60, 1)) === Node(2, tree(60, 1)))
println(objectid(tree(60, "a")) == objectid(tree(60, "a")), " ", objectid(tree(60, "a")) == objectid(tree(60, "b")))
println(tree(9, 1) === unshared(9, 1), " ", objectid(tree(9, 1)) == objectid(unshared(9, 1)))
println(length(Set([tree(60, 1), tree(60, 1), tree(59, 1)])))
