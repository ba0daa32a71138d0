-- Drossel and Schwabl's forest: trees grow at random, catch fire from a neighbor or from lightning, and burn down.
local p = parameters { growth = 0.01, lightning = 1e-5 }
local EMPTY, TREE, FIRE = 0, 1, 2

return {
  name = "ForestFire",
  states = 3,
  neighborhood = "von_neumann",
  colors = { [EMPTY] = "#1c1712", [TREE] = "#2f8f46", [FIRE] = "#ffb020" },
  ---@param cell integer
  ---@param count integer[] the number of neighbors in each state
  ---@return cellarium.Result
  by_count = function(cell, count)
    if cell == EMPTY then return { [TREE] = p.growth } end
    if cell == TREE then return count[FIRE] > 0 and FIRE or { [FIRE] = p.lightning } end
    return EMPTY
  end,
}
