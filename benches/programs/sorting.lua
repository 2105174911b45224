local floor = math.floor

local function random_numbers(n)
  local numbers, seed = {}, 42
  for i = 1, n do
    seed = seed * 48271 % 2147483647
    numbers[i] = seed
  end
  return numbers
end

local function quicksort(xs, low, high)
  if low >= high then return xs end
  local pivot = xs[floor((low + high) / 2)]
  local i, j = low, high
  while i <= j do
    while xs[i] < pivot do i = i + 1 end
    while xs[j] > pivot do j = j - 1 end
    if i <= j then
      xs[i], xs[j] = xs[j], xs[i]
      i, j = i + 1, j - 1
    end
  end
  quicksort(xs, low, j)
  return quicksort(xs, i, high)
end

local function slice(xs, first, last)
  local part = {}
  for i = first, last do part[i - first + 1] = xs[i] end
  return part
end

local function mergesort(xs)
  local n = #xs
  if n <= 1 then return xs end
  local middle = floor(n / 2)
  local left, right = mergesort(slice(xs, 1, middle)), mergesort(slice(xs, middle + 1, n))
  local merged, i, j = {}, 1, 1
  for k = 1, n do
    if j > n - middle or (i <= middle and left[i] <= right[j]) then
      merged[k], i = left[i], i + 1
    else
      merged[k], j = right[j], j + 1
    end
  end
  return merged
end

local function checksum(xs)
  local total = 0
  for i = 1, #xs do total = (total * 31 + xs[i]) % 1000000007 end
  return total
end

local function main()
  print(checksum(quicksort(random_numbers(800000), 1, 800000)))
  print(checksum(mergesort(random_numbers(400000))))
  local numbers = random_numbers(200000)
  table.sort(numbers, function(a, b)
    if a % 1000 ~= b % 1000 then return a % 1000 < b % 1000 end
    return a < b
  end)
  print(checksum(numbers))
end

main()
