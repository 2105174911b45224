# Finds which inputs each output depends on, by tagging each input with its index.
using Tagging

struct Sparsity <: TaggingOverlay end
const o = Sparsity()

inputs(x) = something(metadata(x, o), Int[])

function overdub(::Sparsity, f::Union{typeof(+),typeof(-),typeof(*)}, x, y)
    istagged(x, o) || istagged(y, o) || return recurse(o, f, x, y)
    return tag(f(untag(x, o), untag(y, o)), o, union(inputs(x), inputs(y)))
end

function diffusion(u::Vector{Float64})
    return [(i > 1 ? u[i-1] : 0.0) - 2u[i] + (i < length(u) ? u[i+1] : 0.0) for i in eachindex(u)]
end

out = @with o diffusion([tag(1.0, o, [j]) for j in 1:5])
for i in eachindex(out)
    found = inputs(@with o out[i])
    println(join(j in found ? "x" : "." for j in 1:5))
end

#= prints
xx...
xxx..
.xxx.
..xxx
...xx
=#
