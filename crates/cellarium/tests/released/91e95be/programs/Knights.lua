-- Knights.lua
local moves = {}
for _, sign in ipairs { 1, -1 } do
  for _, move in ipairs { { 1, 2 }, { 2, 1 }, { 2, -1 }, { 1, -2 } } do
    moves[#moves + 1] = { sign * move[1], sign * move[2] }
  end
end

return {
  neighborhood = moves,
  by_position = function(cell, n) return (cell + n[1] + n[3] + n[6]) % 2 end,
}
