local function withdraw(account, amount)
  if amount % 101 == 0 then error({ kind = "frozen" }) end
  if amount > account.balance then error({ kind = "overdrawn", missing_amount = amount - account.balance }) end
  account.balance = account.balance - amount
end

local function move(from, to, amount)
  withdraw(from, amount)
  to.balance = to.balance + amount
end

local function transfer(from, to, amount)
  local ok, failure = pcall(move, from, to, amount)
  from.attempts = from.attempts + 1
  if not ok then error(failure) end
end

local function main()
  local accounts = {}
  for i = 1, 100 do accounts[i] = { balance = 5000, attempts = 0 } end
  local seed, shortfall, frozen, attempts = 11, 0, 0, 0
  for _ = 1, 2000000 do
    seed = seed * 48271 % 2147483647
    local ok, failure = pcall(transfer, accounts[seed % 100 + 1], accounts[seed % 9973 % 100 + 1], seed % 307)
    if not ok then
      if failure.kind == "overdrawn" then
        shortfall = shortfall + failure.missing_amount
      else
        frozen = frozen + 1
      end
    end
  end
  for _, account in ipairs(accounts) do attempts = attempts + account.attempts end
  print(shortfall .. " " .. frozen .. " " .. attempts)
end

main()
