-- The arguments of Golly's commands, and the counts that it writes as strings.

local _, shared, ca, internal = ...

local fail = internal.fail

---@alias golly.Rectangle integer[] x, y, width and height, or nothing

---@param value any
---@param name string what an error calls it
---@param default? integer
---@return integer
function shared.integer(value, name, default)
  if value == nil then value = default end
  return value and math.tointeger(value) or fail(("%s must be a whole number, not %s"):format(name, value))
end

---A string, for which a number will do.
---@param value any
---@param name string what an error calls it
---@return string
function shared.text(value, name)
  if type(value) == "string" or type(value) == "number" then return tostring(value) end
  fail(("%s must be a string, not %s"):format(name, type(value)))
end

---@generic Choice
---@param value any
---@param name string what an error calls it
---@param choices Choice[]
---@return Choice
function shared.one_of(value, name, choices)
  for _, choice in ipairs(choices) do
    if value == choice then return value end
  end
  fail(("%s must be one of %s, not %s"):format(name, table.concat(choices, ", "), value))
end

---The nearest number from `least` to `most`.
---@param value integer
---@param least integer
---@param most integer
---@return integer
function shared.clamp(value, least, most) return math.min(math.max(value, least), most) end

---A table with the same entries.
---@generic Table: table
---@param original Table
---@return Table
function shared.copy(original)
  local copy = {}
  for key, value in pairs(original) do copy[key] = value end
  return copy
end

---A count as Golly gives it: a string, perhaps with a separator between the thousands.
---@param count integer|cellarium.Big
---@param separator? string
---@return string
function shared.spell(count, separator)
  local sign, digits = tostring(count):match "^(-?)(%d+)"
  separator = separator and shared.text(separator, "the separator")
  if not separator or separator == "" or separator == "\0" then return sign .. digits end
  local lead = (#digits - 1) % 3 + 1
  ---@param group string three digits
  ---@return string
  local function mark(group) return separator:sub(1, 1) .. group end
  return sign .. digits:sub(1, lead) .. digits:sub(lead + 1):gsub("...", mark)
end

---The number in a string that may have any punctuation between its digits.
---@param text string|integer
---@return integer|cellarium.Big
function shared.unspell(text)
  if type(text) ~= "string" then return ca.integer(text) end
  if text:find "%a" or not text:find "%d" then fail(("`%s` is not a whole number"):format(text)) end
  return ca.integer(text:match "^%s*(%-?)" .. text:gsub("%D", ""))
end
