local function below(shop, n)
  shop.seed = shop.seed * 48271 % 2147483647
  return shop.seed % n
end

local function arrive(shop, now)
  local customer = { arrival = now, items = below(shop, 40) + 1, patience = below(shop, 12) + 1 }
  local till = shop.tills[1]
  for _, other in ipairs(shop.tills) do
    if #other.queue < #till.queue then till = other end
  end
  if #till.queue > customer.patience then
    shop.lost = shop.lost + 1
  else
    till.queue[#till.queue + 1] = customer
  end
end

local function work(till, now)
  if not till.serving then
    if #till.queue == 0 then return end
    till.serving = table.remove(till.queue, 1)
    till.waited = till.waited + now - till.serving.arrival
  end
  till.serving.items = till.serving.items - till.speed
  if till.serving.items <= 0 then
    till.serving = false
    till.served = till.served + 1
  end
end

local function main()
  local shop = { tills = {}, seed = 2024, lost = 0 }
  for k = 1, 8 do shop.tills[k] = { queue = {}, serving = false, speed = k % 3 + 1, served = 0, waited = 0 } end
  for now = 1, 2500000 do
    if below(shop, 100) < 76 then arrive(shop, now) end
    for _, till in ipairs(shop.tills) do work(till, now) end
  end
  local served, waited = 0, 0
  for _, till in ipairs(shop.tills) do served, waited = served + till.served, waited + till.waited end
  print(served .. " " .. waited .. " " .. shop.lost)
end

main()
