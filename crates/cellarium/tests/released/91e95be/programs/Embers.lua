-- Embers.lua
return {
  name = "Embers",
  states = 3,
  neighborhood = "moore",
  colors = { [1] = "#ffb000", [2] = "#803010" },
  by_count = function(cell, count)
    if cell == 0 then return count[1] == 2 and count[2] < 2 and 1 or 0 end
    return (cell + 1) % 3
  end,
}
