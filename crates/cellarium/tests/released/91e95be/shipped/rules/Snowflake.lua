-- On hexagons, a cell freezes beside exactly one frozen cell, one shade on from it. Start with `A!`.
local SHADES = 4

return {
  name = "Snowflake",
  states = SHADES + 1,
  neighborhood = "hex",
  colors = { "#ffffff", "#bfe3ff", "#7cc0f8", "#3e8fe0" },
  ---@param cell integer
  ---@param count integer[] the number of neighbors in each state
  ---@return integer
  by_count = function(cell, count)
    if cell ~= 0 or count[0] ~= 5 then return cell end
    local shade = 1
    while count[shade] == 0 do shade = shade + 1 end
    return shade % SHADES + 1
  end,
}
