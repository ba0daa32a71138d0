-- Gerhardt and Schuster's hodgepodge machine, whose waves and spirals are like the Belousov-Zhabotinsky reaction's.
--
-- State 0 is healthy, state n is ill, and those between are infected. Start it from a soup of all states.
local p = parameters { n = 100, k1 = 2, k2 = 3, g = 34 }
assert(p.k1 > 0 and p.k2 > 0, "k1 and k2 must be more than 0")

return {
  name = "Hodgepodge",
  states = p.n + 1,
  colors = "magma",
  ---@type table<string, fun(state: integer): integer|boolean>
  sums = {
    sick = function(state) return state > 0 end,
    ill = function(state) return state == p.n end,
    total = function(state) return state end,
  },
  ---@param cell integer
  ---@param sums table<string, integer>
  ---@return integer
  by_sums = function(cell, sums)
    if cell == p.n then return 0 end
    if cell == 0 then return math.min(p.n, (sums.sick - sums.ill) // p.k1 + sums.ill // p.k2) end
    return math.min(p.n, (cell + sums.total) // (sums.sick + 1) + p.g)
  end,
}
