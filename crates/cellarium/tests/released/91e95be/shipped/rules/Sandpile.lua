-- A cell's state is its grains of sand; with four or more it topples one onto each neighbor.
return {
  name = "Sandpile",
  states = 8,
  neighborhood = "von_neumann",
  colors = { "#3b528b", "#21918c", "#5ec962", "#fde725", "#fca50a", "#f3761b", "#dd513a" },
  ---@param cell integer
  ---@param count integer[] the number of neighbors in each state
  ---@return integer
  by_count = function(cell, count)
    return cell % 4 + count[4] + count[5] + count[6] + count[7]
  end,
}
