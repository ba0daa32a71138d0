-- The two-player game: red and blue under Immigration, until every live cell is one player's.
--
--   cellarium script two-player -- --seed 7 --gif game.gif      a random army for each
--   cellarium script two-player -- --red lwss --blue pulsar     any two PATTERNs, side by side
--   cellarium script two-player -- --start board.rle            a board with both colors
local ca = require "cellarium"
local options = ca.arguments {
  start = "", red = "", blue = "", seed = "1", size = 8, gap = 3,
  generations = 5000, gif = "", format = "text",
}
local RED, BLUE = 1, 2

---A player's cells: those that were given, or else random ones.
---@param player string
---@param color integer
---@return cellarium.Pattern
local function army(player, color)
  local given = options[player] ~= "" and options[player]
  local source = given or ca.soup { size = options.size, seed = options.seed .. player }
  local cells = ca.pattern(source, { topology = "infinite" })
  assert(cells.population > 0, player .. " has no cells")
  return cells:at_origin():recolor(color)
end

local board = options.start ~= "" and ca.pattern(options.start, { rule = "Immigration" })
  or ca.universe.population > 0 and ca.universe
if not board then
  local red, blue = army("red", RED), army("blue", BLUE)
  board = red:shift(-red.width - options.gap // 2, -(red.height // 2))
    + blue:shift((options.gap + 1) // 2, -(blue.height // 2))
  board = ca.world { rule = "Immigration" }:paste(board)
end
local start = ca.pattern(board, { rule = ca.rule(board).name ~= "Immigration" and "Immigration" or nil })

-- A color that is still there when the board has settled is there for ever.
local fate = ca.classify(start, { generations = options.generations })
local SETTLED = { dies = true, still_life = true, oscillator = true, spaceship = true, ash = true }
local settles = SETTLED[fate.kind] and fate.onset <= options.generations

local world, score = ca.world(start), {}
local is_over = world:run_until(function()
  local cells = world:pattern()
  score.red, score.blue = cells:count(RED), cells:count(BLUE)
  return score.red == 0 or score.blue == 0
end, { generations = settles and fate.onset or options.generations })

score.generation = world.generation - start.generation
if is_over and world.population > 0 then
  score.result, score.winner = "winner", score.red > 0 and "red" or "blue"
else
  score.result = (is_over or settles) and "draw" or "budget"
end
ca.write(score, { columns = { "result", "winner", "generation", "red", "blue" }, format = options.format })

if options.gif ~= "" then
  local step = score.generation // 400 + 1
  ca.render(start, options.gif, { generations = score.generation + 10 * step, step = step, caption = true })
end
