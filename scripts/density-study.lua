-- Plots how dense a random field ends up against how dense it began.
-- The field is the grid of -t, or else a torus whose side is --size.
--
--   cellarium script density-study -r HighLife -- --plot highlife.svg
local ca = require "cellarium"
local options = ca.arguments {
  size = 128, generations = 1000, trials = 4, seed = "study", plot = "density.png", format = "text",
}

ca.need(options.size >= 1 and options.trials >= 1, "--size and --trials must be 1 or more")
ca.need(options.generations >= 0, "--generations must be 0 or more")
local rule = ca.rule(ca.universe)
local torus = not rule.width and not rule.height and ("torus:%dx%d"):format(options.size, options.size) or nil
rule = ca.rule(rule, torus)
ca.need(rule.width and rule.height, "a density needs a grid that is finite both ways")

-- While the background is alive, a soup's cells are the dead ones.
local begins_inverted = ca.pattern({}, { rule = rule, topology = torus }).background ~= 0

---The mean density that fields of one density come to.
---@param twentieths integer
---@return { initial: number, final: number }
local function measure(twentieths)
  local size, area, cells = rule.width .. "x" .. rule.height, rule.width * rule.height, 0
  local density = (begins_inverted and 20 - twentieths or twentieths) / 20
  for trial = 1, options.trials do
    local soup = ca.soup { rule = rule, topology = torus, size = size, density = density, seed = options.seed .. trial }
    cells = cells + area - soup:step(options.generations):counts()[0]
  end
  return { initial = twentieths / 20, final = math.floor(cells / options.trials / area * 1e5 + 0.5) / 1e5 }
end

local rows, points = ca.map(19, measure), {}
for place, row in ipairs(rows) do points[place] = { row.initial, row.final } end

ca.write(rows, { columns = { "initial", "final" }, format = options.format })
if options.plot ~= "" then
  ca.plot(points, options.plot, {
    title = ("%s after %d generations"):format(ca.universe.rule, options.generations),
    x_label = "initial density",
    y_label = "final density",
  })
end
