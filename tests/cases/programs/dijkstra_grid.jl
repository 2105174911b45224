module Heaps
export MinHeap

struct MinHeap{T,F}
    items::Vector{T}
    key::F
end
MinHeap{T}(; by::F = identity) where {T,F} = MinHeap{T,F}(T[], by)
Base.isempty(h::MinHeap) = isempty(h.items)
@inline less(h, i, j) = @inbounds h.key(h.items[i]) < h.key(h.items[j])
swap!(h, i, j) = (h.items[[i, j]] = h.items[[j, i]]; j)

function Base.push!(h::MinHeap, x)
    i = length(push!(h.items, x))
    while i > 1 && less(h, i, i >> 1)
        i = swap!(h, i, i >> 1)
    end
    h
end

function Base.pop!(h::MinHeap)
    swap!(h, 1, lastindex(h.items))
    top, i = pop!(h.items), 1
    while (child = 2i) <= (n = length(h.items))
        child += child < n && less(h, child + 1, child)
        less(h, child, i) || break
        i = swap!(h, i, child)
    end
    top
end
end

using .Heaps
const CI = CartesianIndex
const STEPS = CI.((1, -1, 0, 0), (0, 0, 1, -1))

function cheapest(risk::Matrix{T}; start = first(keys(risk)), goal = last(keys(risk))) where {T}
    cost = fill(typemax(T), size(risk))
    previous = Dict{CI{2},CI{2}}()
    heap = push!(MinHeap{Pair{CI{2},T}}(by = last), start => (cost[start] = 0))
    while !isempty(heap)
        here, so_far = pop!(heap)
        here == goal && break
        for there in Ref(here) .+ STEPS
            checkbounds(Bool, risk, there) || continue
            if (c = so_far + risk[there]) < cost[there]
                cost[there], previous[there] = c, here
                push!(heap, there => c)
            end
        end
    end
    path = [goal]
    while path[1] ≠ start
        pushfirst!(path, previous[path[1]])
    end
    (; total = cost[goal], path)
end

risk = parse.(Int, stack(split("1163751742 1381373672 2136511328 3694931569 7463417111 1319128137 1359912421 3125421639 1293138521 2311944581"); dims = 1))
(; total, path) = cheapest(risk)
picture = fill('·', size(risk))
picture[path] .= '0' .+ risk[path]
println(total, "\n", join(String.(eachrow(picture)), '\n'))
tiles = hvcat(5, (mod1.(risk .+ (i + j), 9) for i in 0:4 for j in 0:4)...)
println(size(tiles), " ", cheapest(tiles).total)
