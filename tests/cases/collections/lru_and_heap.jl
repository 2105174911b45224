# Containers written by a program on top of those of the library.
struct Heap{T,F}
    items::Vector{T}
    before::F
end
Heap{T}(before=isless) where {T} = Heap(T[], before)
Base.isempty(h::Heap) = isempty(h.items)
Base.length(h::Heap) = length(h.items)
Base.first(h::Heap) = first(h.items)
function Base.push!(h::Heap, x)
    v = push!(h.items, x)
    i = lastindex(v)
    while i > 1 && h.before(v[i], v[i>>1])
        v[i], v[i>>1] = v[i>>1], v[i]
        i >>= 1
    end
    h
end
function Base.pop!(h::Heap)
    v = h.items
    v[1], v[end] = v[end], v[1]
    top, i = pop!(v), 1
    while 2i <= length(v)
        c = argmin(k -> v[k], 2i:min(2i + 1, length(v)))
        h.before(v[c], v[i]) || break
        permute!(view(v, [i, c]), [2, 1])
        i = c
    end
    top
end
h = push!(Heap{Tuple{Float64,String}}(), (2, "b"), (1, "a"), (3, "c"), (0.5, "z"))
println(first(h), [pop!(h) for _ in 1:length(h)])
mutable struct LRU{K,V}
    order::Vector{K}
    values::Dict{K,V}
    capacity::Int
end
function Base.get!(f::Base.Callable, c::LRU, k)
    deleteat!(c.order, c.order .== k)
    pushfirst!(c.order, k)
    length(c.order) > c.capacity && delete!(c.values, pop!(c.order))
    get!(f, c.values, k)
end
cache = LRU(Int[], Dict{Int,Int}(), 2)
println([get!(() -> i, cache, k) for (i, k) in enumerate([1, 2, 1, 3, 2, 1])], cache.order)
mutable struct Cons{T}
    head::T
    tail::Union{Cons{T},Nothing}
end
Base.iterate(c::Cons, node=c) = isnothing(node) ? nothing : (node.head, node.tail)
Base.length(c::Cons) = count(Returns(true), c)
Base.eltype(::Type{Cons{T}}) where {T} = T
list = foldr(Cons{Int}, 1:4; init=nothing)
println(collect(list), [list...], list .^ 2, sum(list), Tuple(list), first(list, 2), issorted(list), append!([0], list), IdDict(list => 1)[list])
