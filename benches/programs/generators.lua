local floor = math.floor

local function hailstones(n)
  return function()
    if n == 1 then return nil end
    local stone = n
    n = n % 2 == 0 and floor(n / 2) or 3 * n + 1
    return stone
  end
end

local function take(source, count)
  return function()
    count = count - 1
    if count >= 0 then return source() end
  end
end

local function odd_stones(start)
  local total = 0
  for n in take(hailstones(start), 60) do
    if n % 2 == 1 then total = total + n % 1000 end
  end
  return total
end

local function triples(limit)
  local found = {}
  for c = 1, limit do
    for b = 1, c do
      for a = 1, b do
        if a * a + b * b == c * c then found[#found + 1] = { a, b, c } end
      end
    end
  end
  return found
end

local function rises(start)
  local stones, total = {}, 0
  for n in hailstones(start) do stones[#stones + 1] = n end
  for i = 1, #stones - 1 do
    if stones[i + 1] > stones[i] then total = total + i end
  end
  return total
end

local function sum(f, first, last)
  local total = 0
  for n = first, last do total = total + f(n) end
  return total
end

local function main()
  print(sum(odd_stones, 1, 200000))
  print(#triples(500))
  print(sum(rises, 2, 60000))
end

main()
