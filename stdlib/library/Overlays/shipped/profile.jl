# An overlay that times each method, in a tree with a node for each path of calls.

export Profile, folded_stacks

mutable struct ProfileNode
    const method::Union{Method,Nothing}
    const children::Dict{Method,ProfileNode}
    calls::Int
    nanoseconds::UInt64
end

ProfileNode(method::Union{Method,Nothing}) = ProfileNode(method, Dict{Method,ProfileNode}(), 0, 0)

own_nanoseconds(node::ProfileNode) = node.nanoseconds - sum(child -> child.nanoseconds, values(node.children); init = UInt64(0))

"""
`Profile()` is an overlay that counts and times the calls to each method, and prints as a table. The time of a primitive
counts as its caller's. `folded_stacks` writes the same data for flame-graph tools.
"""
struct Profile <: Overlay
    node::ProfileNode
    methods::IdDict{Type,Method}
end

Profile() = Profile(ProfileNode(nothing), IdDict{Type,Method}())

function overdub(o::Profile, f, args...; kw...)
    canrecurse(o, f, args...) || return recurse(o, f, args...; kw...)
    types = map(argument_type, args)
    method = get!(() -> which(f, types), o.methods, Tuple{argument_type(f),types...})
    node = get!(() -> ProfileNode(method), o.node.children, method)
    node.calls += 1
    start = time_ns()
    try
        return recurse(Profile(node, o.methods), f, args...; kw...)
    finally
        node.nanoseconds += time_ns() - start
    end
end

# Calls `visit(node, path)` for each node below `node`. The path holds the methods that were running, outermost first.
function foreach_node(visit, node::ProfileNode, path::Vector{Method} = Method[])
    for (method, child) in node.children
        visit(child, path)
        foreach_node(visit, child, push!(path, method))
        pop!(path)
    end
end

method_label(method::Method) = "$(method.name) $(method.file):$(method.line)"

function Base.show(io::IO, o::Profile)
    rows = Dict{Method,Vector{Int}}()
    foreach_node(o.node) do node, path
        row = get!(() -> [0, 0, 0], rows, node.method)
        row[1] += node.calls
        # A recursive call's time is already in that of the call around it.
        row[2] += node.method in path ? 0 : node.nanoseconds
        row[3] += own_nanoseconds(node)
    end
    milliseconds(nanoseconds) = lpad(round(nanoseconds / 1e6; digits = 3), 12)
    print(io, "     calls    total ms      own ms  method")
    for (method, (calls, total, own)) in sort!(collect(rows); by = row -> row[2][3], rev = true)
        print(io, '\n', lpad(calls, 10), milliseconds(total), milliseconds(own), "  ", method_label(method))
    end
end

"`folded_stacks([io,] profile)` writes a line for each path of calls: the methods joined by `;`, then their own nanoseconds."
function folded_stacks(io::IO, o::Profile)
    foreach_node(o.node) do node, path
        labels = (replace(method_label(method), ';' => ',') for method in (path..., node.method))
        println(io, join(labels, ';'), ' ', own_nanoseconds(node))
    end
end

folded_stacks(o::Profile) = folded_stacks(stdout, o)
