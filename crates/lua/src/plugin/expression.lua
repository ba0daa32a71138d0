-- What an expression of `--where` has beyond a plugin's sandbox. It gives the metatable of nil, and `has`.

-- `speed_value` gives the value of a speed such as "2c/5", and `libraries` are the sandbox's `math` and `string`.
local speed_value, libraries = ...

---A side of a comparison in which one side is text and the other is not.
---@param value any
---@return any
local function comparable(value)
  if type(value) ~= "string" then return value end
  return speed_value(value) or error(("the text %q cannot be compared with a number"):format(value), 0)
end

-- A speed compares with a number by its value.
local text = getmetatable ""

---@param a any
---@param b any
---@return boolean
function text.__lt(a, b) return a ~= nil and b ~= nil and comparable(a) < comparable(b) end

---@param a any
---@param b any
---@return boolean
function text.__le(a, b) return a ~= nil and b ~= nil and comparable(a) <= comparable(b) end

-- A key that does not apply to a record is nil. Whatever is made of it is nil too, and no comparison with it holds.
local function nothing() return nil end
local null = {}
for event in ("add sub mul div idiv mod pow unm band bor bxor bnot shl shr concat len lt le"):gmatch "%a+" do
  null["__" .. event] = nothing
end

---@param _ nil
---@param key any
---@return function? method so that `speed:find "c/2"` is nil too
function null.__index(_, key) return string[key] and nothing end

for _, library in ipairs(libraries) do
  for name, plain in pairs(library) do
    if type(plain) == "function" then
      ---@param first any
      ---@param ... any
      ---@return any
      library[name] = function(first, ...)
        if first ~= nil then return plain(first, ...) end
      end
    end
  end
end

---Whether a list has an item, or a table of counts has a key, that is `wanted`. A final `*` stands for any ending.
---@param all? table
---@param wanted string|number
---@return boolean
local function has(all, wanted)
  local start = type(wanted) == "string" and string.sub(wanted, -1) == "*" and string.sub(wanted, 1, -2)
  if all ~= nil and type(all) ~= "table" then error("`has` needs a list, as in has(spaceships, \"xq4_*\")", 0) end
  for key, value in pairs(all or {}) do
    local item = type(key) == "string" and key or value
    if item == wanted or start and string.sub(tostring(item), 1, #start) == start then return true end
  end
  return false
end

return null, has
