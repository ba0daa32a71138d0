-- Twelve states eat each other in a ring; a soup of density `all` winds itself into spirals.
local STATES = parameters { states = 12 }.states

local colors = {}
for state = 0, STATES - 1 do
  ---@param turn number how far round the color wheel the channel peaks
  ---@return integer
  local function channel(turn)
    return math.floor(145 + 100 * math.cos(2 * math.pi * (state / STATES - turn)))
  end
  colors[state] = ("#%02x%02x%02x"):format(channel(0), channel(1 / 3), channel(2 / 3))
end

return {
  name = "Cyclic",
  states = STATES,
  neighborhood = "von_neumann",
  colors = colors,
  ---@param cell integer
  ---@param count integer[] the number of neighbors in each state
  ---@return integer
  by_count = function(cell, count)
    local successor = (cell + 1) % STATES
    return count[successor] > 0 and successor or cell
  end,
}
