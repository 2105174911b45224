local min, max = math.min, math.max

local function random_bases(seed, n)
  local bases = {}
  for i = 1, n do
    seed = seed * 48271 % 2147483647
    bases[i] = seed % 4
  end
  return bases
end

local function edit_distance(a, b)
  local columns = { [0] = {} }
  for i = 0, #a do columns[0][i] = i end
  for j = 1, #b do
    local before, column = columns[j - 1], { [0] = j }
    for i = 1, #a do
      local cost = a[i] == b[j] and 0 or 1
      column[i] = min(column[i - 1] + 1, before[i] + 1, before[i - 1] + cost)
    end
    columns[j] = column
  end
  return columns[#b][#a]
end

local function knapsack(items, capacity)
  local best = {}
  for room = 0, capacity do best[room] = 0 end
  for _, item in ipairs(items) do
    local weight, value = item[1], item[2]
    for room = capacity, weight, -1 do
      best[room] = max(best[room], best[room - weight] + value)
    end
  end
  return best[capacity]
end

local function main()
  local total = 0
  for k = 1, 250 do total = total + edit_distance(random_bases(k, 400), random_bases(k + 1000, 400)) end
  print(total)
  local items = {}
  for k = 1, 1500 do items[k] = { k * 37 % 211 + 5, k * 91 % 503 } end
  print(knapsack(items, 40000))
end

main()
