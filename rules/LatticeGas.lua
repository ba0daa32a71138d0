-- The HPP gas: particles fly diagonally and bounce off walls, and two that meet head-on turn aside
-- with the chance `scatter`.
--
-- With scatter = 1 it has no chance, and runs backward too.
local p = parameters { scatter = 1 }
local PARTICLE, WALL = 1, 2

return {
  name = "LatticeGas",
  states = 3,
  colors = { [PARTICLE] = "#2f81f7", [WALL] = "#6b7280" },
  ---@param nw integer
  ---@param ne integer
  ---@param sw integer
  ---@param se integer
  ---@return cellarium.BlockResult
  by_block = function(nw, ne, sw, se)
    if math.max(nw, ne, sw, se) == WALL then return { nw, ne, sw, se } end
    local is_head_on = nw == se and ne == sw and nw ~= ne
    return is_head_on and { [{ ne, nw, se, sw }] = p.scatter } or { se, sw, ne, nw }
  end,
}
