local byte = string.byte

local function record(id, depth)
  local children = {}
  if depth > 0 then
    for k = 1, 3 do children[k] = record(3 * id + k, depth - 1) end
  end
  return { id = id, name = "node " .. id, open = id % 2 == 1, children = children }
end

local function emit(parts, value)
  if type(value) == "string" then
    parts[#parts + 1] = '"' .. value .. '"'
  elseif type(value) ~= "table" then
    parts[#parts + 1] = tostring(value)
  elseif value[1] ~= nil or next(value) == nil then
    parts[#parts + 1] = "["
    for i, item in ipairs(value) do
      if i > 1 then parts[#parts + 1] = "," end
      emit(parts, item)
    end
    parts[#parts + 1] = "]"
  else
    local before = "{"
    for key, item in pairs(value) do
      parts[#parts + 1] = before
      before = ","
      emit(parts, key)
      parts[#parts + 1] = ":"
      emit(parts, item)
    end
    parts[#parts + 1] = "}"
  end
end

-- Returns the value at `i`, and the index after it.
local function parse_value(text, i)
  local c = byte(text, i)
  if c == byte("{") then
    local object, key = {}, nil
    while byte(text, i) ~= byte("}") do
      key, i = parse_value(text, i + 1)
      object[key], i = parse_value(text, i + 1)
    end
    return object, i + 1
  elseif c == byte("[") then
    local items = {}
    if byte(text, i + 1) == byte("]") then return items, i + 2 end
    while byte(text, i) ~= byte("]") do
      items[#items + 1], i = parse_value(text, i + 1)
    end
    return items, i + 1
  elseif c == byte('"') then
    local stop = text:find('"', i + 1, true)
    return text:sub(i + 1, stop - 1), stop + 1
  elseif c >= byte("0") and c <= byte("9") then
    local stop = text:find("%D", i)
    return tonumber(text:sub(i, stop - 1)), stop
  elseif c == byte("t") then
    return true, i + 4
  end
  return false, i + 5
end

local function weigh(node)
  local total = node.open and node.id or #node.name
  for _, child in ipairs(node.children) do total = total + weigh(child) end
  return total
end

local function main()
  local bytes, total = 0, 0
  for id = 1, 250 do
    local parts = {}
    emit(parts, record(id, 6))
    local text = table.concat(parts)
    bytes = bytes + #text
    total = total + weigh((parse_value(text, 1)))
  end
  print(bytes .. " " .. total)
end

main()
