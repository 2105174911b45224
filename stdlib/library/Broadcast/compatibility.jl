# Private names of Julia's for broadcasting, which packages rely on.

"The tuple type of the elements that broadcasting takes from these arguments."
eltypes(args::Tuple) = Tuple{map(arg -> arg isa Broadcasted ? combine_eltypes(arg.f, arg.args) : eltype(arg), args)...}

const broadcast_axes = axes
