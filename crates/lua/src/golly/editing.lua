-- Golly's cells, selection and clipboard.

local g, shared, ca, internal = ...

local fail, integer, rectangle = internal.fail, shared.integer, shared.rectangle

---@param pattern cellarium.Pattern
---@return golly.Cells
local function as_array(pattern) return shared.collect(g.numstates() > 2, pattern:cells()) end

---@param x integer
---@param y integer
---@return integer state
function g.getcell(x, y) return ca.universe:get(x, y) end
---@param x integer
---@param y integer
---@param state integer
function g.setcell(x, y, state) ca.universe:set(x, y, integer(state, "the state")) end

---The smallest rectangle around the universe's cells.
---@return golly.Rectangle
function g.getrect()
  local world = ca.universe
  return world.population > 0 and { world.x, world.y, world.width, world.height } or {}
end

---@param area golly.Rectangle
---@return golly.Cells
function g.getcells(area)
  if not rectangle(area) then return {} end
  return as_array(ca.universe:pattern():crop(rectangle(area)))
end

-- The place of the cells within the rectangle counts, but not the place of the rectangle.
---@param area golly.Rectangle
---@return integer hash signed, of 32 bits
function g.hash(area)
  local x, y, width, height = rectangle(area)
  if not x then fail "the rectangle to hash is empty" end
  local cells = ca.universe:pattern():crop(x, y, width, height)
  if cells.population == 0 then return 0 end
  local hash = cells:hash() + 1000003 * (cells.x - x) + 998244353 * (cells.y - y)
  return (hash ~ hash >> 32) % (1 << 32) - (1 << 31)
end

---@alias golly.Combine fun(old: integer, new: integer, states: integer): integer

-- What a cell becomes, given its state and that of the cell put on it.
---@type table<string, golly.Combine>
local MODES = {
  ["or"] = function(old, new) return new > 0 and new or old end,
  ["copy"] = function(_, new) return new end,
  ["not"] = function(old, new) return new > 0 and 0 or old end,
  ["and"] = function(old, new) return old == new and old or 0 end,
  ["xor"] = function(old, new, states) return old ~ new < states and old ~ new or 0 end,
}

---Whether a coordinate is on a grid that is centered on 0.
---@param position integer
---@param length integer 0 if the grid is infinite
---@return boolean
local function within(position, length) return length == 0 or (position + length // 2) // length == 0 end

---Combines cells with the universe's, and drops those beyond the grid's edge.
---@param cells golly.Iterator
---@param mode string a key of `MODES`
local function put(cells, mode)
  local world, combine = ca.universe, MODES[mode]
  local width, height, states = g.getwidth(), g.getheight(), g.numstates()
  for x, y, state in cells do
    if within(x, width) and within(y, height) then world:set(x, y, combine(world:get(x, y), state, states)) end
  end
end

---Puts cells into the universe, after an affine transformation.
---@param array golly.Cells
---@param x0? integer added to x; 0 by default
---@param y0? integer added to y; 0 by default
---@param axx? integer the weight of x in the new x; 1 by default
---@param axy? integer that of y in the new x; 0 by default
---@param ayx? integer that of x in the new y; 0 by default
---@param ayy? integer that of y in the new y; 1 by default
---@param mode? string a key of `MODES`, in either case; `"or"` by default
function g.putcells(array, x0, y0, axx, axy, ayx, ayy, mode)
  mode = shared.one_of(tostring(mode or "or"):lower(), "the mode", { "and", "copy", "not", "or", "xor" })
  ---@return golly.Iterator
  local function cells() return shared.each(array, x0, y0, axx, axy, ayx, ayy) end
  if mode == "and" then shared.replace(ca.universe:pattern() * shared.gather(cells())) end
  put(cells(), mode)
end

-- The selection -----------------------------------------------------------------------------------

---Fails if nothing is selected.
---@return integer x, integer y, integer width, integer height
local function selection()
  if #shared.layer().selection == 0 then fail "there is no selection" end
  return table.unpack(shared.layer().selection)
end

---The cells inside the selection, and those outside it.
---@return cellarium.Pattern inside, cellarium.Pattern outside
local function split()
  local whole = ca.universe:pattern()
  local inside = whole:crop(selection())
  return inside, whole - inside
end

---Whether a choice between 0 and 1 is 0.
---@param value any
---@param name string what an error calls it
---@return boolean
local function is_first(value, name) return shared.one_of(value, name, { 0, 1 }) == 0 end

---@param area golly.Rectangle `{}` removes the selection
function g.select(area) shared.layer().selection = { rectangle(area) } end
---@return golly.Rectangle
function g.getselrect() return { table.unpack(shared.layer().selection) } end

---Fits the selection to the cells inside it.
---@param remove_if_empty? boolean whether a selection with no cells is removed
function g.shrink(remove_if_empty)
  local inside = split()
  if inside.population > 0 or remove_if_empty then g.select { inside:bounds() } end
end

---@param where 0|1 0 for inside the selection, 1 for outside
function g.clear(where)
  local inside, outside = split()
  shared.replace(is_first(where, "where") and outside or inside)
end

---Replaces the selected cells with random ones.
---@param percentage integer the density, from 1 to 100
function g.randfill(percentage)
  percentage = integer(percentage, "the percentage")
  if percentage < 1 or percentage > 100 then fail "the percentage must be from 1 to 100" end
  local x, y, width, height = selection()
  local last = g.numstates() - 1
  ---@return integer|false state
  local function paint() return math.random(100) <= percentage and math.random(last) end
  local _, outside = split()
  shared.replace(outside + ca.draw(width, height, paint, { rule = ca.universe, topology = "infinite" }):shift(x, y))
end

---Moves the selected cells by an affine transformation, into an area that it clears and selects.
---@param area integer[]
---@param ... integer
local function move(area, ...)
  local inside, outside = split()
  shared.replace(outside - outside:crop(table.unpack(area)))
  put(shared.each(as_array(inside), ...), "or")
  g.select(area)
end

---Mirrors the selected cells.
---@param direction 0|1 0 swaps left and right, 1 top and bottom
function g.flip(direction)
  local x, y, width, height = selection()
  if is_first(direction, "the direction") then
    move({ x, y, width, height }, 2 * x + width - 1, 0, -1, 0, 0, 1)
  else
    move({ x, y, width, height }, 0, 2 * y + height - 1, 1, 0, 0, -1)
  end
end

-- The selection keeps its middle cell, so that four turns bring it back.
---@param direction 0|1 0 for a quarter turn clockwise, 1 for one the other way
function g.rotate(direction)
  local x, y, width, height = selection()
  local excess = (width - 1) // 2 - (height - 1) // 2
  local left, top = x + excess, y - excess
  if is_first(direction, "the direction") then
    move({ left, top, height, width }, left + y + height - 1, top - x, 0, -1, 1, 0)
  else
    move({ left, top, height, width }, left - y, top + x + width - 1, 0, 1, -1, 0)
  end
end

-- The part that is advanced does not see the other, and keeps to its side of the selection's edge.
---@param where 0|1 0 for inside the selection, 1 for outside
---@param generations integer
function g.advance(where, generations)
  for _ = 1, integer(generations, "the number of generations") do
    local inside, outside = split()
    if is_first(where, "where") then
      shared.replace(outside + inside:step():crop(selection()))
    else
      outside = outside:step()
      shared.replace(outside - outside:crop(selection()) + inside)
    end
  end
end

-- The clipboard -----------------------------------------------------------------------------------

local clipboard = ""

---@return string
function g.getclipstr() return clipboard end
---@param text string
function g.setclipstr(text) clipboard = tostring(text) end

---Puts the selected cells on the clipboard, as RLE.
function g.copy()
  local x, y, width, height = selection()
  local cells = split():shift(-x, -y)
  -- RLE begins at the first cell, but the clipboard keeps the selection's empty margins.
  local body = ("\n" .. cells:rle()):gsub("\n[#x][^\n]*", ""):gsub("\n", "")
  local indent = (cells.x or 0) > 0 and cells.x .. (g.numstates() > 2 and "." or "b") or ""
  body = ((cells.y or 0) > 0 and cells.y .. "$" or "") .. indent .. body:gsub("%$", "$" .. indent)
  clipboard = ("x = %d, y = %d, rule = %s\n%s\n"):format(width, height, g.getrule(), body)
end

---Copies the selected cells, and then clears them.
function g.cut()
  g.copy()
  g.clear(0)
end

---The clipboard's pattern. Its size includes any empty margins.
---@return integer width
---@return integer height
---@return golly.Cells
function g.getclip()
  if not clipboard:find "%S" then fail "the clipboard holds no pattern" end
  local text = clipboard:gsub("#[^\n]*\n", "")
  local width, height, body = text:match "^%s*x%s*=%s*(%d+),%s*y%s*=%s*(%d+)[^\n]*(.*)"
  local cells = shared.gather(shared.each(g.parse(body or text)))
  width = math.max(tonumber(width) or 0, (cells.x or 0) + (cells.width or 0))
  height = math.max(tonumber(height) or 0, (cells.y or 0) + (cells.height or 0))
  return width, height, as_array(cells)
end

---Puts the clipboard's pattern into the universe, with its top-left corner at (x, y).
---@param x integer
---@param y integer
---@param mode string `"and"`, `"copy"`, `"or"` or `"xor"`, in either case
function g.paste(x, y, mode)
  mode = shared.one_of(tostring(mode):lower(), "the mode", { "and", "copy", "or", "xor" })
  local width, height, array = g.getclip()
  if mode == "copy" or mode == "and" then
    local whole = ca.universe:pattern()
    local cleared = whole:crop(x, y, width, height)
    if mode == "and" then cleared = cleared - shared.gather(shared.each(array, x, y)) end
    shared.replace(whole - cleared)
  end
  put(shared.each(array, x, y), mode)
end
