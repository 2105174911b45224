limit = 6000000
is_prime = {}
for n = 1, limit do is_prime[n] = true end
is_prime[1] = false
for n = 2, math.floor(math.sqrt(limit)) do
  if is_prime[n] then
    for multiple = n * n, limit, n do is_prime[multiple] = false end
  end
end

primes = {}
for n = 1, limit do
  if is_prime[n] then primes[#primes + 1] = n end
end

hardest = 0
tries = 0
for even = 4, limit, 2 do
  local k = 1
  while not is_prime[even - primes[k]] do
    k = k + 1
    tries = tries + 1
  end
  hardest = math.max(hardest, primes[k])
end

print(#primes .. " " .. hardest .. " " .. tries)
