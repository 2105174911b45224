local function collatz_length(memo, n)
  if n == 1 then return 1 end
  if memo[n] then return memo[n] end
  local length = 1 + collatz_length(memo, n % 2 == 0 and math.floor(n / 2) or 3 * n + 1)
  memo[n] = length
  return length
end

-- Tables can't be keys by value, so a point is packed in a number.
local WIDTH = 10007

local function next_generation(alive)
  local neighbours = {}
  for center in pairs(alive) do
    for dx = -1, 1 do
      for dy = -1, 1 do
        if dx ~= 0 or dy ~= 0 then
          local point = center + dx * WIDTH + dy
          neighbours[point] = (neighbours[point] or 0) + 1
        end
      end
    end
  end
  local born = {}
  for point, n in pairs(neighbours) do
    if n == 3 or (n == 2 and alive[point]) then born[point] = true end
  end
  return born
end

local function count(entries)
  local n = 0
  for _ in pairs(entries) do n = n + 1 end
  return n
end

local function main()
  local longest = 0
  for _ = 1, 8 do
    local memo, best = {}, 0
    for n = 1, 100000 do best = math.max(best, collatz_length(memo, n)) end
    longest = longest + best + count(memo)
  end
  print(longest)

  local acorn = {}
  for _, p in ipairs({ { 1, 0 }, { 3, 1 }, { 0, 2 }, { 1, 2 }, { 4, 2 }, { 5, 2 }, { 6, 2 } }) do
    acorn[p[1] * WIDTH + p[2]] = true
  end
  for _ = 1, 2000 do acorn = next_generation(acorn) end
  print(count(acorn))
end

main()
