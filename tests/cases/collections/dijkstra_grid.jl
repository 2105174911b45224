# Shortest paths with a sorted vector as the queue, and all pairs by Floyd and Warshall.
risk = stack(l -> [c - '0' for c in l], ["11637", "13813", "21365", "36949", "74634"]; dims=1)
function dijkstra(w)
    dist = fill(typemax(Int), size(w))
    prev = Dict{NTuple{2,Int},NTuple{2,Int}}()
    dist[1, 1] = 0
    queue = [0 => (1, 1)]
    while !isempty(queue)
        d, p = popfirst!(queue)
        d > dist[p...] && continue
        for δ in ((0, 1), (1, 0), (0, -1), (-1, 0))
            q = p .+ δ
            all(1 .<= q .<= size(w)) || continue
            if d + w[q...] < dist[q...]
                dist[q...] = d + w[q...]
                prev[q] = p
                insert!(queue, searchsortedfirst(queue, dist[q...] => q), dist[q...] => q)
            end
        end
    end
    path = [size(w)]
    while haskey(prev, first(path))
        pushfirst!(path, prev[first(path)])
    end
    dist[end], path
end
println(dijkstra(risk))
tiled = hvcat(3, [mod1.(risk .+ (i + j), 9) for i in 0:2 for j in 0:2]...)
println(size(tiled), " ", first(dijkstra(tiled)))
D = [0 3 Inf 7; 8 0 2 Inf; 5 Inf 0 1; 2 Inf Inf 0]
for k in axes(D, 1)
    D .= min.(D, D[:, k] .+ D[k, :]')
end
display(D)
