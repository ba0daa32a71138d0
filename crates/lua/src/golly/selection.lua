-- Golly's selection, and the commands that work on the selected cells.

local g, shared, ca, internal = ...

local fail, integer, universe = internal.fail, shared.integer, shared.universe

---Fails if nothing is selected.
---@return integer x, integer y, integer width, integer height
function shared.selection()
  if #universe().selection == 0 then fail "there is no selection" end
  return table.unpack(universe().selection)
end

local selection = shared.selection

---The cells inside the selection, and those outside it.
---@return cellarium.Pattern inside, cellarium.Pattern outside
local function split()
  local whole = ca.universe:pattern()
  local inside = whole:crop(selection())
  return inside, whole - inside
end

---Whether a choice between 0 and 1 is 0. Golly takes any other number for 1.
---@param value any
---@param name string what an error calls it
---@return boolean
local function is_first(value, name) return integer(value, name) == 0 end

---@param area golly.Rectangle `{}` removes the selection
function g.select(area) universe().selection = { shared.area(area) } end
---@return golly.Rectangle
function g.getselrect() return { table.unpack(universe().selection) } end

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
  local last = g.getalgo() == "Larger than Life" and 1 or g.numstates() - 1
  ---@return integer|false state
  local function paint() return math.random(100) <= percentage and math.random(last) end
  local _, outside = split()
  shared.replace(outside + ca.draw(width, height, paint, { rule = ca.universe, topology = "infinite" }):shift(x, y))
end

---Moves the selected cells by an affine transformation, into an area that it clears and selects.
---@param area integer[]
---@param ... integer
local function move(area, ...)
  if not shared.is_on_grid(table.unpack(area)) then
    return internal.warn "the selection was not turned, since it would reach outside the grid"
  end
  local inside, outside = split()
  shared.replace(outside - outside:crop(table.unpack(area)))
  shared.put(shared.each(shared.as_array(inside), ...), "copy", true)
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
