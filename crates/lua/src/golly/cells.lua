-- Golly's cell arrays and rectangle arrays, and the commands that only work on those.
--
-- A cell array of even length holds x, y pairs. One of odd length holds x, y, state triples, and
-- a 0 at the end if it takes one to make the length odd.

local g, shared, ca, internal = ...

local fail = internal.fail

---@alias golly.Cells integer[] a cell array
---@alias golly.Rectangle integer[] x, y, width and height, or nothing
---@alias golly.Iterator fun(): integer, integer, integer

---@param value any
---@param name string what an error calls it
---@param default? integer
---@return integer
function shared.integer(value, name, default)
  if value == nil then value = default end
  return value and math.tointeger(value) or fail(("%s must be a whole number, not %s"):format(name, value))
end

local integer = shared.integer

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

---The x, y, width and height of a rectangle array; nil if it is empty.
---@param array integer[]
---@return integer? x, integer? y, integer? width, integer? height
function shared.rectangle(array)
  if type(array) ~= "table" or #array ~= 0 and #array ~= 4 then
    fail "a rectangle must be {} or { x, y, width, height }"
  elseif #array == 0 then
    return nil
  end
  local width, height = integer(array[3], "a width"), integer(array[4], "a height")
  if width < 1 or height < 1 then fail "a rectangle's width and height must be 1 or more" end
  return integer(array[1], "x"), integer(array[2], "y"), width, height
end

---Iterates over the x, y and state of each cell, after an affine transformation.
---@param array integer[]
---@param x0? integer added to x; 0 by default
---@param y0? integer added to y; 0 by default
---@param axx? integer the weight of x in the new x; 1 by default
---@param axy? integer that of y in the new x; 0 by default
---@param ayx? integer that of x in the new y; 0 by default
---@param ayy? integer that of y in the new y; 1 by default
---@return golly.Iterator
function shared.each(array, x0, y0, axx, axy, ayx, ayy)
  if type(array) ~= "table" then fail(("expected a cell array, got %s"):format(type(array))) end
  x0, y0 = integer(x0, "x0", 0), integer(y0, "y0", 0)
  axx, axy = integer(axx, "axx", 1), integer(axy, "axy", 0)
  ayx, ayy = integer(ayx, "ayx", 0), integer(ayy, "ayy", 1)
  local length = #array
  local stride, last = 2 + length % 2, 0
  return function()
    if last + stride > length then return nil end
    local x, y = integer(array[last + 1], "a cell's x"), integer(array[last + 2], "a cell's y")
    last = last + stride
    local state = stride == 3 and integer(array[last], "a cell's state") or 1
    return x0 + x * axx + y * axy, y0 + x * ayx + y * ayy, state
  end
end

local each = shared.each

---The cell array of what some iterators give.
---@param multistate any
---@param ... golly.Iterator
---@return integer[]
function shared.collect(multistate, ...)
  local array, length = {}, 0
  for _, cells in ipairs { ... } do
    for x, y, state in cells do
      array[length + 1], array[length + 2] = x, y
      length = length + 2
      if multistate then array[length + 1], length = state, length + 1 end
    end
  end
  if multistate and length > 0 and length % 2 == 0 then array[length + 1] = 0 end
  return array
end

local collect = shared.collect

---The pattern of what an iterator gives, under the current rule but on the infinite plane.
---@param cells golly.Iterator
---@return cellarium.Pattern
function shared.gather(cells)
  local list = {}
  for x, y, state in cells do list[#list + 1] = { x, y, state } end
  return ca.pattern(list, { rule = ca.universe, topology = "infinite" })
end

---The cells of two arrays in one, which has states if either does.
---@param first golly.Cells
---@param second golly.Cells
---@return golly.Cells
function g.join(first, second)
  local cells, more = each(first), each(second)
  return collect(#first % 2 == 1 or #second % 2 == 1, cells, more)
end

---The cells after an affine transformation.
---@param array golly.Cells
---@param ... integer x0, y0, axx, axy, ayx and ayy, as `shared.each` takes them
---@return golly.Cells
function g.transform(array, ...)
  local cells = each(array, ...)
  return collect(#array % 2 == 1, cells)
end

---Yields each cell.
---@param text string
local function parse_picture(text)
  local y = 0
  for row in text:gmatch "[^\n]*" do
    for column in row:gsub("[^.*]", ""):gmatch "()%*" do coroutine.yield(column - 1, y, 1) end
    if row:find "[.*]" then y = y + 1 end
  end
end

---Yields each cell.
---@param text string
---@return string? stray the first item that is no RLE
local function parse_rle(text)
  local x, y = 0, 0
  for digits, prefix, letter in text:gsub("%s", ""):gmatch "(%d*)([p-y]?)(%D)" do
    local count, state = tonumber(digits) or 1, letter == "o" and 1 or 0
    if letter:find "[A-X]" then
      state = letter:byte() - ("@"):byte() + (prefix == "" and 0 or 24 * (prefix:byte() - ("o"):byte()))
    elseif prefix ~= "" or not letter:find "[bo.$]" then
      return prefix .. letter
    end
    for step = 1, state > 0 and count or 0 do coroutine.yield(x + step - 1, y, state) end
    x = x + count
    if letter == "$" then x, y = 0, y + count end
  end
end

-- Unlike a pattern file, such text has no rule and no header, and may be empty.
---@param text string RLE, or a picture of `.` and `*`
---@param ... integer x0, y0, axx, axy, ayx and ayy, as `shared.each` takes them
---@return golly.Cells
function g.parse(text, ...)
  if type(text) ~= "string" then fail(("expected a string to parse, got %s"):format(type(text))) end
  text = text:match "^[^!]*"
  local is_picture, stray = text:find "%*", nil
  local cells = coroutine.wrap(function() stray = (is_picture and parse_picture or parse_rle)(text) end)
  local array = collect(not is_picture and text:find "[.A-X]", cells)
  if stray then fail(("`%s` has no meaning in RLE"):format(stray)) end
  return g.transform(array, ...)
end
