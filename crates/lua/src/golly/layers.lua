-- Golly's layers.
--
-- `ca.universe` is always the current layer's world, so that both APIs see the same cells.

local g, shared, ca, internal = ...

local fail, integer, copy = internal.fail, shared.integer, shared.copy

local MAX_LAYERS = 10

---What a layer shares with its clones.
---@class golly.Universe
---@field path string empty if it has no file
---@field source? cellarium.Pattern what it was opened with
---@field selection golly.Rectangle
---@field algorithm string the one last chosen; `g.getalgo` knows whether it still applies
---@field base? integer of the step; by default the algorithm's
---@field exponent integer of the step
---@field colors? table<integer, integer[]> by state; by default the rule's
---@field start? golly.Start
---@field world? cellarium.World may be out of date while the layer is the current one

---@class golly.Layer
---@field name string
---@field view table<string, integer> its position, its scale, and the options that each layer has
---@field start? { name: string, view: table<string, integer> } the name and view that `g.reset` restores
---@field universe golly.Universe

---@param algorithm string
---@return golly.Universe
local function new_universe(algorithm) return { path = "", selection = {}, algorithm = algorithm, exponent = 0 } end

---@type golly.Layer[]
local layers = { {
  name = internal.start and internal.start.name or "untitled",
  view = { x = 0, y = 0, magnification = 0 },
  universe = new_universe "QuickLife",
} }
-- The current layer, and its place in `layers`.
local active, current = layers[1], 1
active.universe.selection = shared.clip(internal.selection or {}, ca.universe)
active.universe.source = internal.start

---The current layer.
---@return golly.Layer
function shared.layer() return active end
---What the current layer shares with its clones.
---@return golly.Universe
function shared.universe() return active.universe end

---The current layer and its clones.
---@return golly.Layer[]
function shared.clones()
  local clones = {}
  for _, each in ipairs(layers) do
    if each.universe == active.universe then clones[#clones + 1] = each end
  end
  return clones
end

---Starts the current layer afresh.
---@param world cellarium.World
---@param name string if it is empty, the layer keeps its name
function shared.begin(world, name)
  local now = active.universe
  now.path, now.source, now.selection, now.start = "", nil, {}, nil
  now.base, now.exponent, now.colors = nil, 0, nil
  ca.universe = world
  g.getalgo()
  g.setname(name)
end

---A world with no cells, under the current rule and on the current grid.
---@return cellarium.World
local function empty_world() return ca.world(shared.as_pattern({}, 0)) end

---Empties the current layer, and keeps its rule.
---@param name? string if it is empty or absent, the layer keeps its name
function g.new(name)
  shared.begin(empty_world(), shared.text(name or "", "the name"))
  active.view.x, active.view.y = 0, 0
end

---@param index? integer Golly's, from 0; by default the current layer's
---@return integer place in `layers`
local function place(index)
  index = integer(index, "the layer's index", current - 1)
  return layers[index + 1] and index + 1 or fail("there is no layer " .. index)
end

---Makes a layer the current one. The old one may have been moved or removed already.
---@param to integer its place in `layers`
---@return integer index Golly's
local function switch(to)
  active.universe.world = ca.universe
  active, current = layers[to], to
  ca.universe = active.universe.world
  return current - 1
end

---Inserts a layer with the current one's view after it, and switches to it.
---@param name string
---@param contents golly.Universe
---@return integer index Golly's
local function add(name, contents)
  if #layers == MAX_LAYERS then fail(("there can be at most %d layers"):format(MAX_LAYERS)) end
  local added = { name = name, view = copy(active.view), start = active.start, universe = contents }
  table.insert(layers, current + 1, added)
  return switch(current + 1)
end

---Adds an empty layer with the same rule and algorithm, and switches to it.
---@return integer index
function g.addlayer()
  local contents = new_universe(g.getalgo())
  contents.world = empty_world()
  return add("untitled", contents)
end

---Adds a layer that shares all but its name and view with the current one, and switches to it.
---@return integer index
function g.clone() return add(active.name, active.universe) end

---Adds an independent copy of the current layer, and switches to it.
---@return integer index
function g.duplicate()
  local contents = copy(active.universe)
  contents.world = ca.world(ca.universe)
  return add(active.name, contents)
end

---Deletes the current layer, and switches to the one before it, or else to the first.
function g.dellayer()
  if #layers == 1 then fail "the only layer cannot be deleted" end
  table.remove(layers, current)
  switch(math.max(current - 1, 1))
end

---Moves a layer, and switches to it.
---@param from integer an index, from 0
---@param to integer
function g.movelayer(from, to)
  from, to = place(integer(from, "the index to move")), place(integer(to, "the new index"))
  if from == to then return end
  table.insert(layers, to, table.remove(layers, from))
  switch(to)
end

---@param index integer from 0
function g.setlayer(index) switch(place(integer(index, "the index"))) end
---@return integer index from 0
function g.getlayer() return current - 1 end
---@return integer
function g.numlayers() return #layers end
---@return integer
function g.maxlayers() return MAX_LAYERS end

---@param name string if it is empty, the layer keeps its name
---@param index? integer from 0; by default the current layer's
function g.setname(name, index)
  local named = layers[place(index)]
  if name ~= "" then named.name = shared.text(name, "the name") end
end

---@param index? integer from 0; by default the current layer's
---@return string
function g.getname(index) return layers[place(index)].name end
