-- A resting cell fires beside exactly two firing ones, then needs a generation to recover.
local RESTING, FIRING = 0, 1

return {
  name = "BriansBrain",
  states = 3,
  colors = { [1] = "#ffffff", [2] = "#3060ff" },
  ---@param cell integer
  ---@param count integer[] the number of neighbors in each state
  ---@return integer
  by_count = function(cell, count)
    if cell == RESTING then return count[FIRING] == 2 and FIRING or RESTING end
    return (cell + 1) % 3
  end,
}
