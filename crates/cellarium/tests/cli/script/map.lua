local ca, check = require "cellarium", require "check"
local equal, list = check.equal, check.list

list(ca.map(5, function(n) return n * n end, { threads = 3 }), { 1, 4, 9, 16, 25 })
equal(#ca.map({}, error), 0)

-- Upvalues, recursion, globals, metatables, patterns, rules and the libraries all come along.
local function factorial(n) return n < 2 and 1 or n * factorial(n - 1) end
local glider, rule, floor = ca.pattern "glider", ca.rule "HighLife", math.floor
local defaults = setmetatable({}, { __index = function(_, key) return key .. "!" end })
defaults.itself = defaults
_G.offset, _G.unsendable = 100, ca.world()
local result = ca.map({ 4 }, function(n)
  local moved = ca.pattern(glider, { rule = rule }):step(n)
  return { factorial(n) + floor(_G.offset + 0.5), defaults.itself.word, moved, ca.classify(moved) }
end)[1]
list({ result[1], result[2], result[3].rule }, { 124, "word!", "B36/S23" })
equal(result[4].pattern, glider:step(4))
assert(tostring(result[4]):find '^{"name":null,"rule":"B36/S23","kind":"spaceship"')

-- Functions that share a variable still share it.
local count = 0
local function add() count = count + 1 end
list(ca.map(2, function() add() return count end, { threads = 1 }), { 1, 2 })
equal(count, 0)

local function draws(threads)
  math.randomseed(7)
  return ca.map(20, function() return math.random(1000) end, { threads = threads })
end
list(draws(1), draws(4))

local function fail_late(n) assert(n < 7, "too large") end
check.fails("too large\n  from `map` on item 7", function() ca.map(50, fail_late, { threads = 4 }) end)
local world = ca.world()
check.fails("uses `world`", function() ca.map(1, function() return world.population end) end)
