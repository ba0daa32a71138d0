-- Electrons run along wires: a wire cell beside one or two heads becomes a head.
local EMPTY, HEAD, TAIL, WIRE = 0, 1, 2, 3

return {
  name = "WireWorld",
  states = 4,
  colors = { [HEAD] = "#3fa9ff", [TAIL] = "#ffffff", [WIRE] = "#e08a1e" },
  ---@param cell integer
  ---@param count integer[] the number of neighbors in each state
  ---@return integer
  by_count = function(cell, count)
    if cell == EMPTY then return EMPTY end
    if cell == HEAD then return TAIL end
    if cell == WIRE and (count[HEAD] == 1 or count[HEAD] == 2) then return HEAD end
    return WIRE
  end,
}
