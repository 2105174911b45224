mutable struct Entry{K,V}
    prev::Entry{K,V}
    next::Entry{K,V}
    key::K
    value::V
    Entry{K,V}() where {K,V} = (e = new{K,V}(); e.prev = e.next = e)
    Entry{K,V}(k, v) where {K,V} = (e = Entry{K,V}(); e.key = k; e.value = v; e)
end

struct LRU{K,V} <: AbstractDict{K,V}
    index::Dict{K,Entry{K,V}}
    head::Entry{K,V}
    capacity::Int
    on_evict::Function
end
LRU{K,V}(capacity; on_evict = (k, v) -> nothing) where {K,V} = LRU{K,V}(Dict(), Entry{K,V}(), capacity, on_evict)

unlink!(e::Entry) = ((e.prev.next, e.next.prev) = (e.next, e.prev); e)
function to_front!(c::LRU, e::Entry)
    unlink!(e)
    e.prev, e.next = c.head, c.head.next
    e.prev.next = e.next.prev = e
end

Base.length(c::LRU) = length(c.index)
Base.iterate(c::LRU, e = c.head.next) = e === c.head ? nothing : (e.key => e.value, e.next)
Base.get(c::LRU, k, default) = haskey(c.index, k) ? to_front!(c, c.index[k]).value : default
Base.haskey(c::LRU, k) = haskey(c.index, k)
Base.delete!(c::LRU, k) = (unlink!(pop!(c.index, k)); c)
function Base.setindex!(c::LRU{K,V}, v, k) where {K,V}
    to_front!(c, get!(() -> Entry{K,V}(k, v), c.index, k)).value = v
    if length(c) > c.capacity
        (; key, value) = c.head.prev
        delete!(c, key)
        c.on_evict(key, value)
    end
    c
end

evicted = Pair[]
cache = LRU{Symbol,Float64}(3; on_evict = (k, v) -> push!(evicted, k => v))
for (i, k) in enumerate([:a, :b, :c, :a, :d, :e])
    cache[k] = get(cache, k, 0) + i
end
println(cache, " ", evicted)
println(cache[:a], " ", collect(keys(cache)), " ", sum(values(cache)), " ", (:d => 5.0) in cache, " ", keytype(cache))
println(cache == Dict(:a => 5, :d => 5, :e => 6), " ", isdefined(cache.head, :key), " ", sort(collect(cache); by = first))
try cache[:b] catch e; showerror(stdout, e); println() end
push!(cache, :z => 26)
show(stdout, "text/plain", cache)
println()
