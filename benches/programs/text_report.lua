local CITIES = { "Oslo", "Lima", "Cairo", "Hanoi", "Quito", "Perth", "Turin" }

local function line(i)
  return string.format("%d, %s ,%.2f,item_%d_of_%d", i, CITIES[i % 7 + 1], i * 37 % 10007 / 4, i % 89, i % 13)
end

local function rotate(text)
  return (text:gsub("%l", function(c) return string.char(97 + (c:byte() - 97 + 13) % 26) end))
end

local function main()
  local total, bytes, vowels, matches = 0, 0, 0, 0
  for i = 1, 200000 do
    local id, city, price, label = line(i):match("([^,]*),([^,]*),([^,]*),([^,]*)")
    total = total + tonumber(price) + tonumber(id) % 3
    local title = city:match("^%s*(.-)%s*$"):upper() .. ": " .. label:gsub("_", " ")
    local row = string.format("%8s %s", id, rotate(title))
    bytes = bytes + #row
    vowels = vowels + select(2, row:gsub("[aeiou]", ""))
    if row:find("7 bs", 1, true) and title:sub(1, 1) == "O" then matches = matches + 1 end
  end
  print(string.format("%.2f %d %d %d", total, bytes, vowels, matches))
end

main()
