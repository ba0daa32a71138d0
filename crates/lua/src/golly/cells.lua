-- Golly's cell arrays, and the commands that only work on those.
--
-- A cell array of even length holds x, y pairs. One of odd length holds x, y, state triples, and
-- a 0 at the end if it takes one to make the length odd.

local g, shared, ca, internal = ...

local fail, integer = internal.fail, shared.integer

---@alias golly.Cells integer[] a cell array
---@alias golly.Iterator fun(): integer, integer, integer

---Iterates over the x, y and state of each cell, after an affine transformation.
---@param array integer[]
---@param x0? integer added to x; 0 by default
---@param y0? integer added to y; 0 by default
---@param axx? integer the weight of x in the new x; 1 by default
---@param axy? integer the weight of y in the new x; 0 by default
---@param ayx? integer the weight of x in the new y; 0 by default
---@param ayy? integer the weight of y in the new y; 1 by default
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

---A pattern's cells, which have states if its rule has more than two.
---@param pattern cellarium.Pattern
---@return golly.Cells
function shared.as_array(pattern) return collect(ca.rule(pattern).states > 2, pattern:cells()) end

---The cells of two arrays in one, which has states if either does.
---@param first golly.Cells
---@param second golly.Cells
---@return golly.Cells
function g.join(first, second)
  local cells, more = shared.each(first), shared.each(second)
  return collect(#first % 2 == 1 or #second % 2 == 1, cells, more)
end

---The cells after an affine transformation.
---@param array golly.Cells
---@param ... integer x0, y0, axx, axy, ayx and ayy, as `shared.each` takes them
---@return golly.Cells
function g.transform(array, ...)
  local cells = shared.each(array, ...)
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

---In multistate RLE, `p` to `y` prefix a capital letter. Without one, they stand for a live cell.
---@param item string
---@return string
local function lone_prefix(item) return #item == 1 and "o" or item end

---Yields each cell, and passes over what has no meaning in RLE.
---@param text string without spaces
---@return string? stray the first character that it passed over
local function parse_rle(text)
  local x, y, stray = 0, 0, nil
  for digits, prefix, letter in text:gsub("[p-y][A-X]?", lone_prefix):gmatch "(%d*)([p-y]?)(%D)" do
    local count, state = math.max(tonumber(digits) or 1, 1), letter == "o" and 1 or 0
    if letter:find "[A-X]" then
      state = letter:byte() - ("@"):byte() + (prefix == "" and 0 or 24 * (prefix:byte() - ("o"):byte()))
    elseif not letter:find "[bo.$]" then
      count, stray = 0, stray or letter
    end
    for step = 1, state > 0 and count or 0 do coroutine.yield(x + step - 1, y, state) end
    x = x + count
    if letter == "$" then x, y = 0, y + count end
  end
  return stray
end

-- Unlike a pattern file, such text has no rule and no header, and may be empty.
---@param text string RLE, or a picture of `.` and `*`
---@param ... integer x0, y0, axx, axy, ayx and ayy, as `shared.each` takes them
---@return golly.Cells
function g.parse(text, ...)
  text = shared.text(text, "the text to parse")
  local runs, stray = text:match("^[^!]*"):gsub("%s", ""), nil
  -- A `!` ends RLE, but in a picture it is only a character like any other.
  if runs:find "%*" or text:find "%*" and not runs:find "[o-yA-X]" then
    return g.transform(collect(false, coroutine.wrap(function() parse_picture(text) end)), ...)
  end
  local array = collect(runs:find "[.p-yA-X]", coroutine.wrap(function() stray = parse_rle(runs) end))
  if stray then internal.warn(("g.parse passed over %q, which has no meaning in RLE"):format(stray)) end
  return g.transform(array, ...)
end
