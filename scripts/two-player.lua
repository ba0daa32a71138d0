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

---Immigration on the grid of another rule.
---@param other cellarium.Rule
---@return string
local function immigration(other) return "Immigration" .. tostring(other):sub(#other.name + 1) end

---A player's cells: those that were given, or else random ones.
---@param player string
---@param color integer
---@return cellarium.Pattern
local function army(player, color)
  local given = options[player] ~= "" and options[player]
  local source = given or ca.soup { size = options.size, seed = options.seed .. player }
  local cells = ca.pattern(source, { topology = "infinite" })
  ca.need(cells.population > 0, player .. " has no cells")
  return cells:at_origin():recolor(color)
end

-- What -r and -t ask for.
local asked = ca.rule(ca.pattern {})
ca.need(asked.name == "B3/S23" or asked.name == "Immigration",
  "the game is played under Immigration, not " .. asked.name)
ca.need(options.size >= 1, "--size must be 1 or more")
ca.need(options.gap >= 0 and options.generations >= 0, "--gap and --generations must be 0 or more")
local boards = (options.start ~= "" and 1 or 0) + (ca.universe.population > 0 and 1 or 0)
ca.need(boards + (options.red .. options.blue ~= "" and 1 or 0) <= 1,
  "give the board in one way: with --start, with --pattern, or with --red and --blue")

local start
if options.start ~= "" then
  -- A board that names no rule has two colors all the same. One that names a grid keeps it.
  local is_read, own = pcall(ca.pattern, options.start)
  start = ca.pattern(options.start, { rule = immigration(is_read and ca.rule(own) or asked) })
elseif ca.universe.population > 0 then
  local own = ca.rule(ca.universe)
  start = ca.pattern(ca.universe, { rule = own.name ~= "Immigration" and ca.world { rule = immigration(own) } or nil })
else
  local red, blue = army("red", RED), army("blue", BLUE)
  local board = red:shift(-red.width - options.gap // 2, -(red.height // 2))
    + blue:shift((options.gap + 1) // 2, -(blue.height // 2))
  ca.need(board.width <= (asked.width or math.huge) and board.height <= (asked.height or math.huge),
    ("the armies need a grid of at least %dx%d"):format(board.width, board.height))
  start = ca.pattern(board, { rule = ca.world { rule = immigration(asked) } })
end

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

if options.gif == "" then return end

local boards_shown, step = {}, score.generation // 400 + 1
local replay = ca.world(start)
for generation = 0, score.generation - 1, step do
  boards_shown[#boards_shown + 1] = replay:pattern()
  replay:step(math.min(step, score.generation - generation))
end
boards_shown[#boards_shown + 1] = replay:pattern()

-- On the plane, the picture holds the cells that stay a while, and lets spaceships fly out of it.
local viewport
if not ca.rule(start).width and start.population > 0 then
  local staying = start
  for _, board in ipairs(boards_shown) do staying = staying + board * board:step(24) end
  local MARGIN = 8
  viewport = { staying.x - MARGIN, staying.y - MARGIN, staying.width + 2 * MARGIN, staying.height + 2 * MARGIN }
end

local RESULTS = { draw = "a draw", budget = "no result" }
local result = RESULTS[score.result] or score.winner .. " wins"
local movie = ca.animation(options.gif, {
  viewport = viewport, hold = { 1, 4 }, fps = #boards_shown > 90 and 25 or 12.5,
  caption_text = "blue wins · red 0,000 · blue 0,000 · generation 0,000", -- room for the longest
})
for place, board in ipairs(boards_shown) do
  local facts = ("red %s · blue %s · generation %s")
    :format(board:count(RED), board:count(BLUE), board.generation - start.generation)
  movie:add(board, place == #boards_shown and result .. " · " .. facts or facts)
end
movie:finish()
