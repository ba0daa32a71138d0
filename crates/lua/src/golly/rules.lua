-- Golly's rules and algorithms.
--
-- Every rule runs on the engine that suits it. The algorithm matters all the same: it limits which
-- rules a layer may have, and gives the layer its base step and its colors.

local g, shared, ca, internal = ...

local fail, universe = internal.fail, shared.universe

local ALGORITHMS = { "QuickLife", "HashLife", "Generations", "Larger than Life", "JvN", "Super", "RuleLoader" }

-- The rule that an algorithm takes if it cannot run the layer's. Any other takes Life.
local DEFAULT_RULES = {
  ["Generations"] = "12/34/3",
  ["Larger than Life"] = "R1,C0,M0,S2..3,B3..3,NM",
  ["JvN"] = "JvN29",
  ["Super"] = "LifeSuper",
}

-- The algorithm for each family of rules. Any other family is QuickLife's.
local HOMES = {
  ["Generations"] = "Generations",
  ["Larger than Life"] = "Larger than Life",
  ["HROT"] = "Larger than Life",
  ["History"] = "Super",
  ["Super"] = "Super",
  ["Investigator"] = "Super",
  ["JvN"] = "JvN",
  ["rule table"] = "RuleLoader",
  ["rule tree"] = "RuleLoader",
  ["Lua plugin"] = "RuleLoader",
}

---The first algorithm that runs a rule.
---@param rule cellarium.Rule
---@return string
local function home(rule) return HOMES[rule.family] or "QuickLife" end

---Whether Golly can run a rule under an algorithm.
---@param algorithm string
---@param rule cellarium.Rule
---@return boolean
local function runs(algorithm, rule)
  if algorithm == "HashLife" then return home(rule) == "QuickLife" and rule:explain().background ~= "strobing" end
  if algorithm == "RuleLoader" and (rule.name == "B3/S23" or rule.name == "LifeHistory") then return true end
  return algorithm == home(rule)
end

---Gives the current layer an algorithm, with that one's step and colors.
---@param algorithm string
local function choose(algorithm)
  local now = universe()
  now.algorithm, now.base, now.exponent, now.colors = algorithm, nil, 0, nil
end

-- The rule and the algorithm that were last seen to go together, which saves asking again.
local checked_rule, checked_algorithm

---@param index? integer from 0; by default the current layer's algorithm is meant
---@return string name
function g.getalgo(index)
  if index ~= nil then
    return ALGORITHMS[shared.integer(index, "the index") + 1] or fail("there is no algorithm " .. index)
  end
  -- The `cellarium` module may have changed the rule, so this is where the algorithm follows it.
  if ca.universe.rule ~= checked_rule or universe().algorithm ~= checked_algorithm then
    local rule = ca.rule(ca.universe)
    if not runs(universe().algorithm, rule) then choose(home(rule)) end
    checked_rule, checked_algorithm = ca.universe.rule, universe().algorithm
  end
  return universe().algorithm
end

---@return integer
function g.numalgos() return #ALGORITHMS end

---An algorithm's current name, given that or one from an older Golly.
---@param name any
---@return any
function shared.algorithm_name(name) return (name == "RuleTable" or name == "RuleTree") and "RuleLoader" or name end

---A pattern whose states are all the rule's: any higher one becomes its last, with a warning.
---@param pattern cellarium.Pattern
---@param rule cellarium.Rule
---@return cellarium.Pattern
function shared.reduce_states(pattern, rule)
  local lowered, removed, last = {}, {}, rule.states - 1
  for state = last + 1, 255 do lowered[state], removed[state] = last, 0 end
  if pattern:recolor(removed).population == pattern.population then return pattern end
  internal.warn(("%s has no states above %d, so cells in those are now in state %d"):format(rule, last, last))
  return pattern:recolor(lowered)
end

---Changes the rule, and cuts the cells and the selection down to its grid and its states.
---@param rule cellarium.Rule
function shared.change_rule(rule)
  local cells = shared.crop_to_grid(ca.universe:pattern(), rule)
  if cells.population ~= ca.universe.population then
    internal.warn(("the cells outside the grid of %s were removed"):format(rule))
  end
  ca.universe = ca.world(shared.reduce_states(cells, rule), { rule = rule })
  universe().selection, universe().colors = shared.clip(universe().selection, rule), nil
  g.getalgo()
end

---A RULE, or the rule file of that name that a script has put in Golly's folder for rules.
---@param text string
---@return cellarium.Rule
local function find_rule(text)
  local name, grid = text:match "^([^:]*)(.*)"
  local path = shared.resolve(shared.folders.rules) .. name .. ".rule"
  local file <close> = io.open(path)
  return file and ca.rule(path, grid ~= "" and grid or nil) or ca.rule(text)
end

---@param rule cellarium.RuleSource empty for Life
function g.setrule(rule)
  if rule == "" then rule = "B3/S23" end
  shared.change_rule(type(rule) == "string" and find_rule(rule) or ca.rule(rule))
end

---Chooses an algorithm. If it cannot run the rule, the layer takes its default rule, on the same grid.
---@param name string one of `ALGORITHMS`
function g.setalgo(name)
  name = shared.one_of(shared.algorithm_name(name), "the algorithm", ALGORITHMS)
  if name == g.getalgo() then return end
  local old = ca.rule(ca.universe)
  if not runs(name, old) then
    local new = ca.rule((DEFAULT_RULES[name] or "B3/S23") .. tostring(old):sub(#old.name + 1))
    if not g.empty() then internal.warn(("%s cannot run %s, so the rule is now %s"):format(name, old, new)) end
    shared.change_rule(new)
  end
  choose(name)
end

---@return string
function g.getrule() return ca.universe.rule end
---@return integer
function g.numstates() return ca.rule(ca.universe).states end

---@return "Square"|"Hexagonal"|"Triangular"|"von Neumann"
function g.getgridtype()
  local rule = ca.rule(ca.universe)
  if rule.lattice == "hex" then return "Hexagonal" end
  if rule.lattice == "triangular" then return "Triangular" end
  return home(rule) ~= "Larger than Life" and rule:explain().neighbors == 4 and "von Neumann" or "Square"
end
