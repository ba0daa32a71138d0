-- Each voter takes the opinion of a random neighbor or, with the chance `noise`, any opinion at all.
local p = parameters { opinions = 2, noise = 0, rate = 0.5 }

return {
  name = "Voter",
  states = p.opinions,
  neighborhood = "von_neumann",
  rate = p.rate,
  ---@param _ integer
  ---@param count integer[] the number of neighbors in each state
  ---@return cellarium.Result
  by_count = function(_, count)
    local odds = {}
    for opinion, voters in pairs(count) do odds[opinion] = (1 - p.noise) * voters / 4 + p.noise / p.opinions end
    return odds
  end,
}
