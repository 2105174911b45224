# typed: Dijkstra's algorithm with a binary heap of tuples, and a breadth-first search.

struct Edge
    target::Int
    weight::Int
end

function random_graph(n, degree)
    graph = [Edge[] for _ in 1:n]
    seed = 7
    for edges in graph, _ in 1:degree
        seed = seed * 48271 % 2147483647
        push!(edges, Edge(seed % n + 1, seed % 97 + 1))
    end
    return graph
end

function heap_push!(heap, item)
    push!(heap, item)
    i = length(heap)
    while i > 1 && heap[i] < heap[i÷2]
        heap[i], heap[i÷2] = heap[i÷2], heap[i]
        i ÷= 2
    end
end

function heap_pop!(heap)
    top = heap[1]
    heap[1] = heap[end]
    pop!(heap)
    i = 1
    while 2i <= length(heap)
        child = 2i < length(heap) && heap[2i+1] < heap[2i] ? 2i + 1 : 2i
        heap[child] < heap[i] || break
        heap[i], heap[child] = heap[child], heap[i]
        i = child
    end
    return top
end

function distances(graph, source)
    best = fill(typemax(Int), length(graph))
    best[source] = 0
    heap = [(0, source)]
    while !isempty(heap)
        distance, node = heap_pop!(heap)
        distance > best[node] && continue
        for edge in graph[node]
            if distance + edge.weight < best[edge.target]
                best[edge.target] = distance + edge.weight
                heap_push!(heap, (best[edge.target], edge.target))
            end
        end
    end
    return best
end

function hops(graph, source)
    depth = fill(-1, length(graph))
    depth[source] = 0
    queue = [source]
    while !isempty(queue)
        node = popfirst!(queue)
        for edge in graph[node]
            if depth[edge.target] < 0
                depth[edge.target] = depth[node] + 1
                push!(queue, edge.target)
            end
        end
    end
    return maximum(depth)
end

function main()
    graph = random_graph(10_000, 6)
    println(sum(sum(filter(<(typemax(Int)), distances(graph, source))) for source in 1:20))
    println(sum(hops(graph, source) for source in 1:60))
end

main()
