-- Golly's commands that read and write the universe's cells.

local g, shared, ca, internal = ...

local fail, integer = internal.fail, shared.integer

---Gives the universe other cells, which must suit its rule and grid, at the same generation.
---@param pattern cellarium.Pattern
function shared.replace(pattern)
  ca.universe = ca.world(pattern, { rule = ca.universe, generation = ca.universe.generation })
end

---The position of a cell that must be on the grid.
---@param x any
---@param y any
---@return integer x
---@return integer y
function shared.position(x, y)
  x, y = integer(x, "x"), integer(y, "y")
  shared.check_cell(x, y)
  return x, y
end

---@param x integer
---@param y integer
---@return integer state
function g.getcell(x, y) return ca.universe:get(shared.position(x, y)) end

---@param x integer
---@param y integer
---@param state integer
function g.setcell(x, y, state)
  x, y = shared.position(x, y)
  ca.universe:set(x, y, integer(state, "the state"))
end

---The smallest rectangle around the universe's cells.
---@return golly.Rectangle
function g.getrect()
  local world = ca.universe
  return world.population > 0 and { world.x, world.y, world.width, world.height } or {}
end

---@param area golly.Rectangle
---@return golly.Cells
function g.getcells(area)
  if not shared.area(area) then return {} end
  return shared.as_array(ca.universe:pattern():crop(shared.area(area)))
end

-- The place of the cells within the rectangle counts, but not the place of the rectangle.
---@param area golly.Rectangle
---@return integer hash signed, of 32 bits
function g.hash(area)
  local x, y, width, height = shared.area(area)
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
  ["or"] = function(old, new) return new ~= 0 and new or old end,
  ["copy"] = function(_, new) return new end,
  ["not"] = function(_, new, states) return states - 1 - new end,
  ["and"] = function(old, new) return old == new and old or 0 end,
  ["xor"] = function(old, new, states) return old ~ new < states and old ~ new or old end,
}

-- The modes that mean something else for an array without states.
---@type table<string, golly.Combine>
local ONE_STATE_MODES = {
  ["not"] = function() return 0 end,
  ["xor"] = function(old)
    return old <= 1 and 1 - old or fail(("an array without states cannot `xor` a cell in state %d"):format(old))
  end,
}

---Combines cells with the universe's. They must be on the grid.
---@param cells golly.Iterator
---@param mode string a key of `MODES`
---@param has_states boolean
function shared.put(cells, mode, has_states)
  local world, combine = ca.universe, not has_states and ONE_STATE_MODES[mode] or MODES[mode]
  local states, columns, rows = g.numstates(), internal.grid_size(world)
  for x, y, state in cells do
    shared.check_cell(x, y, columns, rows)
    world:set(x, y, combine(world:get(x, y), state, states))
  end
end

---Puts cells into the universe, after an affine transformation.
---@param array golly.Cells
---@param x0? integer added to x; 0 by default
---@param y0? integer added to y; 0 by default
---@param axx? integer the weight of x in the new x; 1 by default
---@param axy? integer the weight of y in the new x; 0 by default
---@param ayx? integer the weight of x in the new y; 0 by default
---@param ayy? integer the weight of y in the new y; 1 by default
---@param mode? string a key of `MODES`, in either case; `"or"` by default
function g.putcells(array, x0, y0, axx, axy, ayx, ayy, mode)
  mode = shared.one_of(tostring(mode or "or"):lower(), "the mode", { "and", "copy", "not", "or", "xor" })
  local cells = shared.each(array, x0, y0, axx, axy, ayx, ayy)
  if mode ~= "and" or not g.empty() then shared.put(cells, mode, #array % 2 == 1) end
end
