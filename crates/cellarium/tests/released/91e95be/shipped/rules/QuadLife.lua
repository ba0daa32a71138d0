-- Life in four colors: a newborn takes its parents' majority color, or else the one they lack.
return {
  name = "QuadLife",
  states = 5,
  colors = { [1] = "#e5484d", [2] = "#3e82f7", [3] = "#30a46c", [4] = "#f5b700" },
  ---@param cell integer
  ---@param count integer[] the number of neighbors in each state
  ---@return integer
  by_count = function(cell, count)
    local alive = 8 - count[0]
    if cell ~= 0 then return (alive == 2 or alive == 3) and cell or 0 end
    if alive ~= 3 then return 0 end
    local lacking
    for color = 1, 4 do
      if count[color] >= 2 then return color end
      if count[color] == 0 then lacking = color end
    end
    return lacking
  end,
}
