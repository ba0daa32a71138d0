-- Drops grains one at a time on a sandpile that is already critical, and plots the sizes of the avalanches.
-- Far from the edges the mean height is 17/8. Each grain waits for the last avalanche to end, which a
-- cellular automaton cannot do, so this works on rows of states.
--
--   cellarium script avalanches -- --size 128 --grains 100000
local ca = require "cellarium"
local options = ca.arguments { size = 64, grains = 30000, seed = 1, plot = "avalanches.png", format = "text" }
ca.need(options.size >= 4 and options.grains >= 1, "--size must be 4 or more, and --grains 1 or more")
math.randomseed(options.seed)

-- A pile with too much sand topples natively, until the excess has fallen off its edges.
local size = options.size
local world = ca.world(ca.soup {
  rule = "Sandpile", topology = ("bounded:%dx%d"):format(size, size), size = size, seed = options.seed,
  density = { 0, 0, 0.25, 0.25, 0.25, 0.25 },
})
world:run_until(function()
  local counts = world:counts()
  return counts[4] + counts[5] + counts[6] + counts[7] == 0
end, { step = size })
local pile = world:rows()

---Adds a grain, and gives the number of topplings that follow.
---@param x integer
---@param y integer
---@return integer
local function drop(x, y)
  local xs, ys, waiting, topplings = { x }, { y }, 1, 0
  while waiting > 0 do
    x, y, waiting = xs[waiting], ys[waiting], waiting - 1
    local row = pile[y]
    if row and row[x] == 3 then
      row[x], topplings, waiting = 0, topplings + 1, waiting + 4
      xs[waiting], xs[waiting - 1], xs[waiting - 2], xs[waiting - 3] = x - 1, x + 1, x, x
      ys[waiting], ys[waiting - 1], ys[waiting - 2], ys[waiting - 3] = y, y, y - 1, y + 1
    elseif row and row[x] then
      row[x] = row[x] + 1
    end
  end
  return topplings
end

---The mean height of the middle quarter of the pile.
---@return number
local function middle_height()
  local side = size // 2
  local middle = ca.from_rows(pile, { rule = "Sandpile" }):crop(size // 4, size // 4, side, side):counts()
  return (middle[1] + 2 * middle[2] + 3 * middle[3]) / side ^ 2
end

-- The first grains only make the pile forget how it began.
for _ = 1, size * size do drop(math.random(size), math.random(size)) end

local sizes, largest, heights, samples = {}, 0, 0, 0
for grain in ca.progress(options.grains, "grains") do
  local topplings = drop(math.random(size), math.random(size))
  if topplings > 0 then sizes[#sizes + 1], largest = topplings, math.max(largest, topplings) end
  if grain % 100 == 1 then heights, samples = heights + middle_height(), samples + 1 end
end

local height = math.floor(heights / samples * 1e4 + 0.5) / 1e4
ca.write({ avalanches = #sizes, largest = largest, mean_height = height },
  { columns = { "avalanches", "largest", "mean_height" }, format = options.format })
if options.plot ~= "" and #sizes > 0 then
  ca.plot({ { values = sizes } }, options.plot,
    { log_x = true, log_y = true, x_label = "topplings", y_label = "avalanches of each size" })
end
