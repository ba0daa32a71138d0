-- The edges of a bounded grid, which Golly's commands may not reach past.

local g, shared, ca, internal = ...

local fail, integer = internal.fail, shared.integer

---@return integer width the grid's; 0 if it is infinite
function g.getwidth() return (internal.grid_size(ca.universe)) end
---@return integer height the grid's; 0 if it is infinite
function g.getheight() return (select(2, internal.grid_size(ca.universe))) end

---Whether a coordinate is on a grid that is centered on 0.
---@param position integer
---@param length integer 0 if the grid is infinite
---@return boolean
local function within(position, length) return length == 0 or (position + length // 2) // length == 0 end

---Whether a rectangle lies wholly on the current grid.
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return boolean
function shared.is_on_grid(x, y, width, height)
  local columns, rows = internal.grid_size(ca.universe)
  return within(x, columns) and within(x + width - 1, columns) and within(y, rows) and within(y + height - 1, rows)
end

---Fails unless a cell is on the current grid, or on one of the given size.
---@param x integer
---@param y integer
---@param columns? integer
---@param rows? integer
function shared.check_cell(x, y, columns, rows)
  if not columns then columns, rows = internal.grid_size(ca.universe) end
  if not (within(x, columns) and within(y, rows)) then
    fail(("the cell (%s, %s) is outside the grid of %s"):format(x, y, ca.universe.rule))
  end
end

---The x, y, width and height of a rectangle array that must be on the grid; nil if it is empty.
---@param array golly.Rectangle
---@return integer? x, integer? y, integer? width, integer? height
function shared.area(array)
  if type(array) ~= "table" or #array ~= 0 and #array ~= 4 then
    fail "a rectangle must be {} or { x, y, width, height }"
  end
  if #array == 0 then return nil end
  local width, height = integer(array[3], "a width"), integer(array[4], "a height")
  if width < 1 or height < 1 then fail "a rectangle's width and height must be 1 or more" end
  local x, y = integer(array[1], "x"), integer(array[2], "y")
  if not shared.is_on_grid(x, y, width, height) then
    fail(("the rectangle { %d, %d, %d, %d } reaches outside the grid of %s"):format(
      x, y, width, height, ca.universe.rule))
  end
  return x, y, width, height
end

---The start and the length of the part of a span that is on a grid.
---@param start integer
---@param length integer
---@param side integer 0 if the grid is infinite
---@return integer start
---@return integer length 0 or less if no part is
local function overlap(start, length, side)
  if side == 0 then return start, length end
  local first, past = math.max(start, -(side // 2)), math.min(start + length, side - side // 2)
  return first, past - first
end

---The part of a rectangle that is on a rule's grid.
---@param area golly.Rectangle
---@param rule cellarium.RuleSource
---@return golly.Rectangle
function shared.clip(area, rule)
  if #area == 0 then return area end
  local columns, rows = internal.grid_size(rule)
  local x, width = overlap(area[1], area[3], columns)
  local y, height = overlap(area[2], area[4], rows)
  return width > 0 and height > 0 and { x, y, width, height } or {}
end

---The cells of a pattern that are on a rule's grid.
---@param pattern cellarium.Pattern
---@param rule cellarium.RuleSource
---@return cellarium.Pattern
function shared.crop_to_grid(pattern, rule)
  local columns, rows = internal.grid_size(rule)
  if columns + rows == 0 or pattern.population == 0 then return pattern end
  local x, y, width, height = pattern:bounds()
  if columns > 0 then x, width = -(columns // 2), columns end
  if rows > 0 then y, height = -(rows // 2), rows end
  return pattern:crop(x, y, width, height)
end

---The pattern of a cell array under the current rule, which must have room and states for it.
---@param array golly.Cells
---@param generation cellarium.Whole
---@return cellarium.Pattern
function shared.as_pattern(array, generation)
  local list, rule, columns, rows = {}, ca.rule(ca.universe), internal.grid_size(ca.universe)
  local states = rule.states
  for x, y, state in shared.each(array) do
    shared.check_cell(x, y, columns, rows)
    if state < 0 or state >= states then fail(("%s has no state %d"):format(rule, state)) end
    list[#list + 1] = { x, y, state }
  end
  -- On the grid of `--topology` the cells might be moved, so they start out on none.
  local cells = ca.pattern(list, { rule = rule, topology = "infinite" })
  return ca.pattern(cells, { rule = rule, generation = generation })
end
