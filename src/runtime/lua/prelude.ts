/** Runs before each script. It closes the ways out of the sandbox, and evens out differences from gopher-lua. */
export const PRELUDE = String.raw`
local tostring, format, loadstring = tostring, string.format, loadstring
local type, select, unpack, tonumber, gsub = type, select, unpack, tonumber, string.gsub
local byte, concat = string.byte, table.concat

dofile, loadfile, newproxy, coroutine, string.dump = nil
function print() end
math.randomseed(1)

function _G.loadstring(text, name)
  if byte(text) == 27 then return nil, "bytecode cannot be loaded" end
  return loadstring(text, name)
end

local loadtext = _G.loadstring
function load(reader, name)
  local pieces = {}
  for piece in reader do
    if piece == "" then break end
    pieces[#pieces + 1] = piece
  end
  return loadtext(concat(pieces), name)
end

local function show(value)
  if type(value) ~= "number" then return tostring(value) end
  if value % 1 == 0 and value > -2^63 and value < 2^63 then return format("%.0f", value) end
  for digits = 15, 16 do
    local text = format("%." .. digits .. "g", value)
    if tonumber(text) == value then return text end
  end
  return format("%.17g", value)
end
_G.tostring = show

function string.format(template, ...)
  local values, index = { ... }, 0
  template = gsub(template, "(%%[-+ #%d.]*)(.)", function(flags, verb)
    if verb == "%" then return end
    index = index + 1
    if verb ~= "s" and verb ~= "v" then return end
    values[index] = show(values[index])
    return flags .. "s"
  end)
  return format(template, unpack(values, 1, select("#", ...)))
end
`;
