-- An ant turns right on a blank cell and left on a painted one, flips the cell, and walks on.
--
-- States 0 and 1 are blank and painted. 2 to 5 are an ant on a blank cell that faces north, east,
-- south and west; 6 to 9 are the same on a painted cell. Start one with the pattern `B!`.
local ANT = "#e5484d"

-- The neighbor from which an ant arrives when it walks north, east, south or west.
local BEHIND = { [0] = "S", "W", "N", "E" }

---The way that the ant in a cell will walk, from 0 for north; nil if there is no ant.
---@param state integer
---@return integer?
local function heading(state)
  if state >= 6 then return (state - 6 - 1) % 4 end
  if state >= 2 then return (state - 2 + 1) % 4 end
end

return {
  name = "LangtonsAnt",
  states = 10,
  neighborhood = "von_neumann",
  colors = { "#9aa4b2", ANT, ANT, ANT, ANT, ANT, ANT, ANT, ANT },
  ---@param cell integer
  ---@param n table<string, integer> the state of each neighbor
  ---@return integer
  by_position = function(cell, n)
    local paint = (cell == 1 or cell >= 2 and cell < 6) and 1 or 0
    for way = 0, 3 do
      if heading(n[BEHIND[way]]) == way then return 2 + 4 * paint + way end
    end
    return paint
  end,
}
