-- Golly's running, step size and generation count.

local g, shared, ca, internal = ...

local integer, universe = shared.integer, shared.universe

local MAX_BASE = 2000000000

---What `g.reset` goes back to.
---@class golly.Start
---@field pattern cellarium.Pattern
---@field selection golly.Rectangle
---@field algorithm string
---@field base integer
---@field exponent integer

---Keeps what `g.reset` needs.
local function remember_start()
  for _, layer in ipairs(shared.clones()) do layer.start = { name = layer.name, view = shared.copy(layer.view) } end
  universe().start = {
    pattern = ca.universe:pattern(), selection = universe().selection,
    algorithm = g.getalgo(), base = g.getbase(), exponent = g.getstep(),
  }
end

---Runs on, unless the universe is empty.
---@param generations cellarium.Whole
function g.run(generations)
  if ca.integer(generations) <= 0 or g.empty() then return end
  if not universe().start then remember_start() end
  ca.universe:step(generations)
end

---Goes back to the cells, the rule and the settings that the layer had before it ran.
function g.reset()
  local now, start = universe(), universe().start
  if not start then return end
  if start.algorithm ~= g.getalgo() or start.pattern.rule ~= g.getrule() then now.colors = nil end
  ca.universe, now.start, now.selection = ca.world(start.pattern), nil, start.selection
  now.algorithm, now.base, now.exponent = start.algorithm, start.base, start.exponent
  for _, layer in ipairs(shared.clones()) do
    local view, old = layer.view, layer.start.view
    layer.name = layer.start.name
    if g.getoption "restoreview" == 1 then view.x, view.y, view.magnification = old.x, old.y, old.magnification end
  end
end

---The current universe, after `g.getalgo` has reset its step if a new rule needs another algorithm.
---@return golly.Universe
local function settled()
  g.getalgo()
  return universe()
end

---The lowest exponent. Each one below 0 stands for a delay, from `mindelay` doubling to `maxdelay`.
---@return integer
local function slowest()
  local exponent, delay = -1, g.getoption "mindelay"
  if delay == 0 then return 0 end
  while delay < g.getoption "maxdelay" do exponent, delay = exponent - 1, 2 * delay end
  return exponent
end

---Runs for the base to the power of the exponent, and for at least one generation.
function g.step() g.run(("%d^%d"):format(g.getbase(), math.max(g.getstep(), 0))) end
---@param exponent integer
function g.setstep(exponent) settled().exponent = math.max(integer(exponent, "the exponent"), slowest()) end
---@return integer exponent
function g.getstep() return settled().exponent end
---@param base integer of the step; it is kept between 2 and `MAX_BASE`
function g.setbase(base) settled().base = shared.clamp(integer(base, "the base"), 2, MAX_BASE) end

---@return integer base of the step
function g.getbase()
  local now = settled()
  return now.base or (now.algorithm == "QuickLife" or now.algorithm == "Larger than Life") and 10 or 8
end

---What cells become under the current rule. The universe stays as it is.
---@param array golly.Cells
---@param generations cellarium.Whole
---@return golly.Cells
function g.evolve(array, generations)
  if ca.integer(generations) < 0 then internal.fail "the number of generations must be 0 or more" end
  return shared.as_array(shared.as_pattern(array, 0):step(generations))
end

---@param separator? string put between the thousands
---@return string generation
function g.getgen(separator) return shared.spell(ca.universe.generation, separator) end
---@param separator? string put between the thousands
---@return string population
function g.getpop(separator) return shared.spell(ca.universe.population, separator) end
---Whether the universe has no cells.
---@return boolean
function g.empty() return ca.universe.population == 0 end

---@param text string|integer the generation, or with a sign in front a change to it
function g.setgen(text)
  local generation = shared.unspell(text)
  if tostring(text):find "^%s*[+-]" then generation = math.max(ca.universe.generation + generation, 0) end
  ca.universe = ca.world { pattern = ca.universe, generation = generation }
  local start = universe().start
  if start and generation <= start.pattern.generation then universe().start = nil end
end
