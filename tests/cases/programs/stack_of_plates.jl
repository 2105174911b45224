# Queues, stacks and caches that print themselves.
mutable struct LRU{K,V}
    capacity::Int
    order::Vector{K}
    values::Dict{K,V}
end
LRU{K,V}(n) where {K,V} = LRU(n, K[], Dict{K,V}())
function Base.get!(f, c::LRU, key)
    filter!(≠(key), c.order)
    pushfirst!(c.order, key)
    length(c.order) > c.capacity && delete!(c.values, pop!(c.order))
    get!(f, c.values, key)
end
function Base.show(io::IO, c::LRU)
    print(io, nameof(typeof(c)), '[')
    join(io, ("$(repr(k))→$(c.values[k])" for k in c.order), ", ")
    print(io, ']')
end
cache = LRU{String,Int}(2)
for word in split("a bb a ccc")
    get!(() -> length(word), cache, word)
    @show cache
end
function hanoi(n, from='A', to='C', via='B'; io=stdout)
    n == 0 && return 0
    moves = hanoi(n - 1, from, via, to; io)
    write(io, "$n:$from$to ")
    moves + 1 + hanoi(n - 1, via, to, from; io)
end
println(hanoi(3), " ", hanoi(10; io=devnull))
josephus(n, k) = foldl((r, i) -> (r + k) % i, 2:n, init=0)
println(josephus(41, 3), " ", write(stdout, "é\n"), " ", print(""), " ", sprint(print, 1.0, 'x'; context=:compact => true))
