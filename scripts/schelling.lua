-- Schelling's model of segregation. Whoever has less than --alike of their neighbors in their own group
-- moves to a random empty home. Movers go anywhere, so it is no cellular automaton: it works on rows of states.
--
--   cellarium script schelling -- --alike 0.4 --picture town.png
local ca = require "cellarium"
local options = ca.arguments {
  size = 64, alike = 0.5, empty = 0.1, rounds = 100, seed = 1, picture = "schelling.png", format = "text",
}
ca.need(options.size >= 3, "--size must be 3 or more")
ca.need(options.empty > 0 and options.empty < 1, "--empty must be between 0 and 1")
math.randomseed(options.seed)

local size, share = options.size, (1 - options.empty) / 2
-- The rule is never run. It only gives the town two colors.
local grid = { rule = "Immigration", topology = ("torus:%dx%d"):format(size, size) }
local town = ca.soup {
  rule = grid.rule, topology = grid.topology, size = size, density = { share, share }, seed = options.seed,
}:rows()

---The share of a resident's neighbors who are in the same group; 1 if there are none.
---@param x integer
---@param y integer
---@return number
local function likeness(x, y)
  local same, all = -1, -1
  for dy = -2, 0 do
    for dx = -2, 0 do
      local other = town[(y + dy) % size + 1][(x + dx) % size + 1]
      if other ~= 0 then all = all + 1 end
      if other == town[y][x] then same = same + 1 end
    end
  end
  return all == 0 and 1 or same / all
end

local records = {}
for round = 0, options.rounds do
  local vacant, unhappy, total = {}, {}, 0
  for y = 1, size do
    for x = 1, size do
      local alike = town[y][x] ~= 0 and likeness(x, y)
      if not alike then vacant[#vacant + 1] = { x = x, y = y } end
      if alike and alike < options.alike then unhappy[#unhappy + 1] = { x = x, y = y } end
      total = total + (alike or 0)
    end
  end
  local mean = total / math.max(1, size * size - #vacant)
  records[#records + 1] = { round = round, unhappy = #unhappy, alike = math.floor(mean * 1000 + 0.5) / 1000 }
  if #unhappy == 0 or #vacant == 0 or round == options.rounds then break end
  for _, from in ipairs(unhappy) do
    local choice = math.random(#vacant)
    local to = vacant[choice]
    town[to.y][to.x], town[from.y][from.x], vacant[choice] = town[from.y][from.x], 0, from
  end
end

ca.write(records, { columns = { "round", "unhappy", "alike" }, format = options.format })
if options.picture ~= "" then ca.render(ca.from_rows(town, grid), options.picture) end
