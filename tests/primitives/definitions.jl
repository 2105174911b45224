# The function that calls a primitive, and those that make its arguments.

# The last argument is passed 2^doublings times.
function drive(name, arguments, doublings)
    primitive = getglobal(Core, Symbol(name))
    repeated = isempty(arguments) ? Any[] : doubled(Any[pop!(arguments)], doublings)
    try
        primitive(arguments..., repeated...)
    catch
    end
    return nothing
end

struct Node
    left
    right
end
Node(only) = Node(only, nothing)

struct Idle <: Overlay end

spin(arguments...) = while true end
growing(x) = growing((x, x))

expression(parts...) = Expr(:tuple, parts...)
tuple_type(parts...) = Tuple{parts...}
pair_type(left, right) = Pair{left,right}

# It stands for a tree with 2^depth leaves.
function shared(make, depth, part = 1)
    for _ in 1:depth
        part = make(part, part)
    end
    return part
end

function deep(make, depth, part = 1)
    for _ in 1:depth
        part = make(part)
    end
    return part
end

# A vector that holds these items 2^doublings times.
function doubled(items, doublings)
    for _ in 1:doublings
        count = length(items)
        Core.array_grow!(items, count + 1, count)
        Core.array_copy!(items, count + 1, items, 1, count)
    end
    return items
end

copies(item, doublings) = doubled([item], doublings)
twins(text, doublings) = doubled([text * "b", text * "a"], doublings - 1)

function circle()
    items = Any[]
    return push!(items, items)
end

wide_union(count) = Union{(Val{i} for i in 1:count)...}
wide_named_tuple(count) = Core.named_tuple((Symbol[Symbol(:a, i) for i in 1:count]...,), (zeros(Int, count)...,))
