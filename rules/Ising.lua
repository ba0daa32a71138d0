-- The Ising magnet in a heat bath at temperature T: state 1 is spin up, and 0 is spin down.
--
-- Neighbors must not change at once. So the two colors of a checkerboard take turns, and two generations
-- make one sweep; or, with random_order, each generation is a sweep.
local p = parameters { T = 2.269, field = 0, random_order = false }
assert(p.T > 0, "T must be more than 0")

return {
  name = "Ising",
  neighborhood = "von_neumann",
  update = p.random_order and "random" or nil,
  period = not p.random_order and { x = 2, y = 2, t = 2 } or nil,
  ---@param cell integer
  ---@param count integer[] the number of neighbors in each state
  ---@param at? cellarium.At
  ---@return cellarium.Result
  by_count = function(cell, count, at)
    if at and (at.x + at.y) % 2 ~= at.t then return cell end
    local up = 1 / (1 + math.exp(-2 * (count[1] - count[0] + p.field) / p.T))
    return { [0] = 1 - up, [1] = up }
  end,
}
