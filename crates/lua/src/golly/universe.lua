-- Golly's layers, rules and stepping.
--
-- `ca.universe` is always the current layer's world, so that both APIs see the same cells.

local g, shared, ca, internal = ...

local fail, integer = internal.fail, shared.integer

local MAX_LAYERS = 10
local ALGORITHMS = { "QuickLife", "HashLife", "Generations", "Larger than Life", "JvN", "RuleLoader" }

---@class golly.Layer
---@field name string
---@field path string empty if it has no file
---@field comments string[]
---@field selection golly.Rectangle
---@field algorithm string
---@field base? integer of the step; by default the algorithm's
---@field exponent integer of the step
---@field start? cellarium.Pattern what `g.reset` goes back to
---@field world? cellarium.World may be out of date while the layer is the current one

---@param name string
---@return golly.Layer
local function new_layer(name)
  return { name = name, path = "", comments = {}, selection = {}, algorithm = ALGORITHMS[1], exponent = 0 }
end

-- Clones are one table that is in the list more than once.
local layers, current = { new_layer(internal.start and internal.start.name or "untitled") }, 1
layers[1].selection = internal.selection or {}
layers[1].comments = internal.start and internal.start.comments or {}

---The current layer.
---@return golly.Layer
function shared.layer() return layers[current] end

local layer = shared.layer

---@return cellarium.Rule
local function rule_now() return ca.rule(ca.universe) end

---Cells beyond a grid's edge are dropped, and states that the rule lacks become its last.
---@param pattern cellarium.Pattern
---@param rule cellarium.Rule
---@return cellarium.Pattern
local function fitted(pattern, rule)
  local width, height = rule.width, rule.height
  if (width or height) and pattern.population > 0 then
    local x, y = width and -(width // 2) or pattern.x, height and -(height // 2) or pattern.y
    pattern = pattern:crop(x, y, width or pattern.width, height or pattern.height)
  end
  local changes, states = {}, rule.states
  for state = states, 255 do changes[state] = states - 1 end
  return pattern:recolor(changes)
end

---A world with a pattern that is fitted to the rule.
---@param pattern cellarium.Pattern
---@param rule cellarium.Rule
---@param generation cellarium.Whole
---@return cellarium.World
local function world_of(pattern, rule, generation)
  return ca.world { pattern = fitted(pattern, rule), rule = rule, generation = generation }
end

---Gives the universe other cells, at the same generation and under the same rule.
---@param pattern cellarium.Pattern
function shared.replace(pattern) ca.universe = world_of(pattern, rule_now(), ca.universe.generation) end

---Starts the current layer afresh.
---@param world cellarium.World
---@param name? string
function shared.begin(world, name)
  local now = layer()
  ca.universe, now.name = world, name ~= "" and name or now.name
  now.path, now.comments, now.selection, now.start, now.base, now.exponent = "", {}, {}, nil, nil, 0
end

---Empties the current layer, and keeps its rule.
---@param name? string if it is empty or absent, the layer keeps its name
function g.new(name) shared.begin(ca.world { rule = ca.universe }, name) end

---@param text string a RULE; empty for Life
function g.setrule(text)
  local rule = ca.rule(text == "" and "B3/S23" or text)
  ca.universe = world_of(ca.universe:pattern(), rule, ca.universe.generation)
end

---@return string
function g.getrule() return ca.universe.rule end
---@return integer
function g.numstates() return rule_now().states end
---@return integer width the grid's; 0 if it is infinite
function g.getwidth() return rule_now().width or 0 end
---@return integer height the grid's; 0 if it is infinite
function g.getheight() return rule_now().height or 0 end

-- Every rule runs under every name, on whichever engine suits it.
---@param name string one of `ALGORITHMS`
function g.setalgo(name)
  layer().algorithm = shared.one_of(name, "the algorithm", ALGORITHMS)
  layer().base, layer().exponent = nil, 0
end

---@param index? integer from 0; by default the current layer's algorithm is meant
---@return string name
function g.getalgo(index)
  if index == nil then return layer().algorithm end
  return ALGORITHMS[integer(index, "the index") + 1] or fail("there is no algorithm " .. index)
end

---@return integer
function g.numalgos() return #ALGORITHMS end

-- Stepping ----------------------------------------------------------------------------------------

---@param generations cellarium.Whole
function g.run(generations)
  layer().start = layer().start or ca.universe:pattern()
  if ca.integer(generations) > 0 then ca.universe:step(generations) end
end

---Runs for the base to the power of the exponent, and for at least one generation.
function g.step() g.run(("%d^%d"):format(g.getbase(), math.max(g.getstep(), 0))) end
---@param exponent integer
function g.setstep(exponent) layer().exponent = integer(exponent, "the exponent") end
---@return integer exponent
function g.getstep() return layer().exponent end
---@param base integer of the step; it is kept between 2 and 2,000,000,000
function g.setbase(base) layer().base = math.min(math.max(integer(base, "the base"), 2), 2000000000) end
---@return integer base of the step
function g.getbase() return layer().base or layer().algorithm == "QuickLife" and 10 or 8 end

---Goes back to the pattern that the layer had before it ran.
function g.reset()
  if layer().start then ca.universe, layer().start = ca.world(layer().start), nil end
end

---What cells become under the current rule. The universe stays as it is.
---@param array golly.Cells
---@param generations cellarium.Whole
---@return golly.Cells
function g.evolve(array, generations)
  local rule = rule_now()
  local world = world_of(shared.gather(shared.each(array)), rule, 0)
  return shared.collect(rule.states > 2, world:step(ca.integer(generations)):pattern():cells())
end

---A count as Golly gives it: a string, perhaps with a separator between the thousands.
---@param count integer|cellarium.Big
---@param separator? string
---@return string
function shared.spell(count, separator)
  local sign, digits = tostring(count):match "^(-?)(%d+)"
  if not separator or separator == "" or separator == "\0" then return sign .. digits end
  local lead = (#digits - 1) % 3 + 1
  ---@param group string three digits
  ---@return string
  local function mark(group) return separator:sub(1, 1) .. group end
  return sign .. digits:sub(1, lead) .. digits:sub(lead + 1):gsub("...", mark)
end

---The number in a string that may have any punctuation between its digits.
---@param text string|integer
---@return integer|cellarium.Big
function shared.unspell(text)
  if type(text) ~= "string" then return ca.integer(text) end
  if text:find "%a" or not text:find "%d" then fail(("`%s` is not a whole number"):format(text)) end
  return ca.integer(text:match "^%s*(%-?)" .. text:gsub("%D", ""))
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
  if layer().start and generation <= layer().start.generation then layer().start = nil end
end

-- Layers ------------------------------------------------------------------------------------------

---@param index? integer Golly's, from 0; by default the current layer's
---@return integer place in `layers`
local function place(index)
  index = integer(index, "the layer's index", current - 1)
  return layers[index + 1] and index + 1 or fail("there is no layer " .. index)
end

---@param change fun(): integer changes `layers`, and gives the place of the new current one
---@return integer index Golly's
local function switch(change)
  layer().world = ca.universe
  current = change()
  ca.universe = layer().world
  return current - 1
end

---Inserts a layer after the current one, and switches to it.
---@param added golly.Layer
---@return integer index Golly's
local function add(added)
  if #layers == MAX_LAYERS then fail(("there can be at most %d layers"):format(MAX_LAYERS)) end
  return switch(function()
    table.insert(layers, current + 1, added)
    return current + 1
  end)
end

---Adds an empty layer with the same rule and algorithm, and switches to it.
---@return integer index
function g.addlayer()
  local added = new_layer "untitled"
  added.algorithm, added.world = layer().algorithm, ca.world { rule = ca.universe }
  return add(added)
end

---Adds a layer that shares everything with the current one, and switches to it.
---@return integer index
function g.clone() return add(layer()) end

---Adds an independent copy of the current layer, and switches to it.
---@return integer index
function g.duplicate()
  local copy = {}
  for key, value in pairs(layer()) do copy[key] = value end
  copy.world = ca.world(ca.universe)
  return add(copy)
end

---Deletes the current layer, and switches to the one before it, or else to the first.
function g.dellayer()
  if #layers == 1 then fail "the only layer cannot be deleted" end
  switch(function()
    table.remove(layers, current)
    return math.max(current - 1, 1)
  end)
end

---Moves a layer, and switches to it.
---@param from integer an index, from 0
---@param to integer
function g.movelayer(from, to)
  from, to = place(from), place(to)
  switch(function()
    table.insert(layers, to, table.remove(layers, from))
    return to
  end)
end

---@param index integer from 0
function g.setlayer(index) switch(function() return place(index) end) end
---@return integer index from 0
function g.getlayer() return current - 1 end
---@return integer
function g.numlayers() return #layers end
---@return integer
function g.maxlayers() return MAX_LAYERS end
---@param name string
---@param index? integer from 0; by default the current layer's
function g.setname(name, index) layers[place(index)].name = name end
---@param index? integer from 0; by default the current layer's
---@return string
function g.getname(index) return layers[place(index)].name end
