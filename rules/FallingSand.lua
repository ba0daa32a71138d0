-- Grains of sand fall, and slide off one another and off walls with the chance `slide`. Walls never move.
local p = parameters { slide = 0.5 }
local AIR, SAND, WALL = 0, 1, 2

return {
  name = "FallingSand",
  states = 3,
  colors = { [SAND] = "#e0a84b", [WALL] = "#6b7280" },
  ---@param nw integer
  ---@param ne integer
  ---@param sw integer
  ---@param se integer
  ---@return cellarium.BlockResult
  by_block = function(nw, ne, sw, se)
    local left_falls, right_falls = nw == SAND and sw == AIR, ne == SAND and se == AIR
    if left_falls then nw, sw = AIR, SAND end
    if right_falls then ne, se = AIR, SAND end
    if left_falls or right_falls then return { nw, ne, sw, se } end
    if nw == SAND and ne == AIR and se == AIR then return { [{ AIR, AIR, sw, SAND }] = p.slide } end
    if ne == SAND and nw == AIR and sw == AIR then return { [{ AIR, AIR, SAND, se }] = p.slide } end
    return { nw, ne, sw, se }
  end,
}
