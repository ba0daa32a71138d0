-- Domany and Kinzel's line: a cell is alive with chance p1 if one of its two neighbors was, and p2 if both were.
--
-- With p1 = p2 it is directed site percolation, and with p2 = p1 (2 - p1) directed bond percolation.
local p = parameters { p1 = 0.7055, p2 = 0.7055 }

return {
  name = "DomanyKinzel",
  lattice = "line",
  ---@param _ integer
  ---@param count integer[] the number of neighbors in each state
  ---@return cellarium.Result
  by_count = function(_, count)
    local alive = ({ [0] = 0, p.p1, p.p2 })[count[1]]
    return { [0] = 1 - alive, [1] = alive }
  end,
}
