-- Plots how dense a random field ends up against how dense it began.
--
--   cellarium script density-study -r HighLife -- --plot highlife.svg
local ca = require "cellarium"
local options = ca.arguments {
  size = 128, generations = 1000, trials = 4, seed = "study", plot = "density.png", format = "text",
}
local torus = ("torus:%dx%d"):format(options.size, options.size)

---The mean density that fields of one density come to.
---@param twentieths integer
---@return { initial: number, final: number }
local function measure(twentieths)
  local density, cells = twentieths / 20, 0
  for trial = 1, options.trials do
    local soup = ca.soup { size = options.size, density = density, seed = options.seed .. trial, topology = torus }
    cells = cells + soup:step(options.generations).population
  end
  return { initial = density, final = math.floor(cells / options.trials / options.size ^ 2 * 1e5 + 0.5) / 1e5 }
end

local rows, points = ca.map(19, measure), {}
for place, row in ipairs(rows) do points[place] = { row.initial, row.final } end

ca.write(rows, { columns = { "initial", "final" }, format = options.format })
ca.plot(points, options.plot, {
  title = ("%s after %d generations"):format(ca.universe.rule, options.generations),
  x_label = "initial density",
  y_label = "final density",
})
