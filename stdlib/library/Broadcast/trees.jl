# Questions about a lazy broadcast, and other forms of it, for types that evaluate one themselves.

"The axes of the result of a broadcast over these operands."
combine_axes(operands...) = axes_of(joint_size(operands))

"The size or the axes of the result of a broadcast over operands that have these."
broadcast_shape(shape::Tuple) = shape
function broadcast_shape(a::Tuple, b::Tuple, others::Tuple...)
    dims = expanded_size(as_size(a), as_size(b))
    return broadcast_shape(a isa Dims && b isa Dims ? dims : axes_of(dims), others...)
end

"Throws unless each operand can be expanded to these axes."
check_broadcast_axes(shape::Tuple, operands...) = (check_expands_to(lengths_of(shape), joint_size(operands)); nothing)

"`Broadcast.flatten(tree)` does the work of nested calls with one function, whose operands are the leaves of the tree."
function flatten(tree::Broadcasted)
    any(arg -> arg isa Broadcasted, tree.args) || return tree
    calls = without_leaves(tree)
    return Broadcasted(tree.style, (items...) -> first(evaluated(calls, items)), leaves_of(tree.args), tree.axes)
end

without_leaves(leaf) = nothing
without_leaves(tree::Broadcasted) = with_operands(tree, map(without_leaves, tree.args))

leaves_of(::Tuple{}) = ()
leaves_of(args::Tuple) =
    ((args[1] isa Broadcasted ? leaves_of(args[1].args) : (args[1],))..., leaves_of(tuple_tail(args))...)

# The value of a node whose leaves are the first of `items`, and the items that are left.
evaluated(leaf, items::Tuple) = (items[1], tuple_tail(items))
function evaluated(tree::Broadcasted, items::Tuple)
    arguments, left = each_evaluated(tree.args, items)
    return call_on_elements(tree.f, map(Scalar, arguments), 1), left
end

each_evaluated(::Tuple{}, items::Tuple) = ((), items)
function each_evaluated(nodes::Tuple, items::Tuple)
    value, later = evaluated(nodes[1], items)
    others, left = each_evaluated(tuple_tail(nodes), later)
    return (value, others...), left
end
