# Prints the calls of one module's functions as they happen. `recurse` passes the depth down.

module Sorting
merged(a, b) = sort(vcat(a, b))
mergesort(v) = length(v) <= 1 ? v : merged(mergesort(v[1:end÷2]), mergesort(v[end÷2+1:end]))
end

struct Tracer <: Overlay
    target::Module
    depth::Int
end

function overdub(o::Tracer, f::Function, args...; kw...)
    parentmodule(f) == o.target || return recurse(o, f, args...; kw...)
    println("| "^o.depth, nameof(f), " ", join(args, " "))
    result = recurse(Tracer(o.target, o.depth + 1), f, args...; kw...)
    println("| "^o.depth, "= ", result)
    return result
end

@with Tracer(Sorting, 0) Sorting.mergesort([3, 1, 2])

#= prints
mergesort [3, 1, 2]
| mergesort [3]
| = [3]
| mergesort [1, 2]
| | mergesort [1]
| | = [1]
| | mergesort [2]
| | = [2]
| | merged [1] [2]
| | = [1, 2]
| = [1, 2]
| merged [3] [1, 2]
| = [1, 2, 3]
= [1, 2, 3]
=#
