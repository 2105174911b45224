local floor, huge = math.floor, math.huge

local function random_graph(n, degree)
  local graph, seed = {}, 7
  for node = 1, n do
    local edges = {}
    for k = 1, degree do
      seed = seed * 48271 % 2147483647
      edges[k] = { target = seed % n + 1, weight = seed % 97 + 1 }
    end
    graph[node] = edges
  end
  return graph
end

local function less(a, b)
  return a[1] < b[1] or (a[1] == b[1] and a[2] < b[2])
end

local function heap_push(heap, item)
  local i = #heap + 1
  heap[i] = item
  while i > 1 do
    local parent = floor(i / 2)
    if not less(heap[i], heap[parent]) then break end
    heap[i], heap[parent] = heap[parent], heap[i]
    i = parent
  end
end

local function heap_pop(heap)
  local top, n = heap[1], #heap - 1
  heap[1] = heap[n + 1]
  heap[n + 1] = nil
  local i = 1
  while 2 * i <= n do
    local child = 2 * i < n and less(heap[2 * i + 1], heap[2 * i]) and 2 * i + 1 or 2 * i
    if not less(heap[child], heap[i]) then break end
    heap[i], heap[child] = heap[child], heap[i]
    i = child
  end
  return top[1], top[2]
end

local function distances(graph, source)
  local best = {}
  for node = 1, #graph do best[node] = huge end
  best[source] = 0
  local heap = { { 0, source } }
  while heap[1] do
    local distance, node = heap_pop(heap)
    if distance <= best[node] then
      for _, edge in ipairs(graph[node]) do
        if distance + edge.weight < best[edge.target] then
          best[edge.target] = distance + edge.weight
          heap_push(heap, { best[edge.target], edge.target })
        end
      end
    end
  end
  return best
end

local function hops(graph, source)
  local depth = {}
  for node = 1, #graph do depth[node] = -1 end
  depth[source] = 0
  local queue, head, tail = { source }, 1, 1
  while head <= tail do
    local node = queue[head]
    head = head + 1
    for _, edge in ipairs(graph[node]) do
      if depth[edge.target] < 0 then
        depth[edge.target] = depth[node] + 1
        tail = tail + 1
        queue[tail] = edge.target
      end
    end
  end
  local deepest = 0
  for node = 1, #graph do deepest = math.max(deepest, depth[node]) end
  return deepest
end

local function main()
  local graph, total, depths = random_graph(10000, 6), 0, 0
  for source = 1, 20 do
    for _, distance in ipairs(distances(graph, source)) do
      if distance < huge then total = total + distance end
    end
  end
  print(total)
  for source = 1, 60 do depths = depths + hops(graph, source) end
  print(depths)
end

main()
