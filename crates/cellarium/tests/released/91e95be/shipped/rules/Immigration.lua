-- Life in two colors: a newborn takes the color of most of its three parents.
return {
  name = "Immigration",
  states = 3,
  colors = { [1] = "#e5484d", [2] = "#3e82f7" },
  ---@param cell integer
  ---@param count integer[] the number of neighbors in each state
  ---@return integer
  by_count = function(cell, count)
    local alive = count[1] + count[2]
    if cell ~= 0 then return (alive == 2 or alive == 3) and cell or 0 end
    if alive ~= 3 then return 0 end
    return count[1] > count[2] and 1 or 2
  end,
}
