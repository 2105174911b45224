# Questions about a lazy broadcast, and other forms of it, for types that evaluate one themselves.

"`Broadcast.instantiate(tree)` is the tree, once the sizes of its operands are known to agree."
instantiate(x) = x
instantiate(tree::Broadcasted) = (size(tree); tree)

"The axes of the result of a broadcast over these operands."
combine_axes(operands...) = axes_of(joint_size(operands))

"The size or the axes of the result of a broadcast over operands that have these."
broadcast_shape(shape::Tuple) = shape
function broadcast_shape(a::Tuple, b::Tuple, others::Tuple...)
    dims = expanded_size(as_size(a), as_size(b))
    return broadcast_shape(a isa Dims && b isa Dims ? dims : axes_of(dims), others...)
end

"The style of a broadcast over these operands."
combine_styles(operands...) = joint_style(operands)

"The style that wins among those given."
result_style(style::BroadcastStyle) = style
result_style(a::BroadcastStyle, b::BroadcastStyle) = winning_style(a, b)

"`Broadcast.flatten(tree)` does the work of nested calls with one function, whose operands are the leaves of the tree."
flatten(tree::Broadcasted) = Broadcasted((items...) -> first(evaluated(tree, items)), leaves_of(tree.args))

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
