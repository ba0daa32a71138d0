-- An epidemic: each infected neighbor may infect a cell, which then recovers, and may lose its immunity.
local p = parameters { infection = 0.3, recovery = 0.2, waning = 0, neighborhood = "von_neumann" }
local SUSCEPTIBLE, INFECTED, RECOVERED = 0, 1, 2

return {
  name = "SIR",
  states = 3,
  neighborhood = p.neighborhood,
  colors = { [INFECTED] = "#e03131", [RECOVERED] = "#748ca6" },
  ---@param cell integer
  ---@param count integer[] the number of neighbors in each state
  ---@return cellarium.Result
  by_count = function(cell, count)
    if cell == SUSCEPTIBLE then return { [INFECTED] = 1 - (1 - p.infection) ^ count[INFECTED] } end
    return cell == INFECTED and { [RECOVERED] = p.recovery } or { [SUSCEPTIBLE] = p.waning }
  end,
}
