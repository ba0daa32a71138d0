-- Life in which each cell does the opposite of what it should with the chance `noise`, and is updated at a `rate`.
local p = parameters { noise = 0.001, rate = 1 }

return {
  name = "NoisyLife",
  rate = p.rate,
  ---@param cell integer
  ---@param count integer[] the number of neighbors in each state
  ---@return cellarium.Result
  by_count = function(cell, count)
    local lives = count[1] == 3 or count[1] + cell == 3
    return { [lives] = 1 - p.noise, [not lives] = p.noise }
  end,
}
