local ca, check = require "cellarium", require "check"
local equal, list = check.equal, check.list

math.randomseed(1)

local function noise(rule, side)
  local last = ca.rule(rule).states - 1
  return ca.draw(side, side, function() return math.random(3) == 1 and math.random(last) end, { rule = rule })
end

-- Shipped plugins agree with the strings and tables of the same names.
for _, name in ipairs { "Immigration", "QuadLife", "BriansBrain", "WireWorld" } do
  local start = noise(name .. ".lua", 48)
  equal(ca.rule(start).family, "Lua plugin")
  assert(ca.rule(name).family ~= "Lua plugin")
  for _, generations in ipairs { 1, 30 } do
    equal(start:step(generations), ca.pattern(start, { rule = name }):step(generations))
  end
end

local two = ca.pattern("A3.3B$3A2.B$.A!", { rule = "Immigration.lua" }):step(50)
list({ two:count(1), two:count(2) }, { 28, 4 })
local four = ca.pattern("A3.BCC$ADD2.B$.A!", { rule = "QuadLife.lua" }):step(50)
list({ four.population, four:count(3), four:count(4) }, { 32, 4, 28 })

-- The ant leaves the trail of one that is walked step by step.
local trail, x, y, dx, dy = ca.world { rule = "LangtonsAnt" }, 0, 0, 0, -1
for _ = 1, 500 do
  local paint = trail:get(x, y)
  if paint == 0 then dx, dy = -dy, dx else dx, dy = dy, -dx end
  trail:set(x, y, 1 - paint)
  x, y = x + dx, y + dy
end
local ant = ca.pattern("B!", { rule = "LangtonsAnt" }):step(500)
assert(ant:get(x, y) >= 2)
equal(ant - { { x, y } }, trail:pattern() - { { x, y } })

-- No sand is lost, and every pile topples in the end.
local pile = ca.draw(6, 6, function() return 7 end, { rule = "Sandpile" }):step(200)
equal(pile:count(1) + 2 * pile:count(2) + 3 * pile:count(3), 6 * 6 * 7)

local flake = ca.pattern("A!", { rule = "Snowflake" }):step(3)
list({ flake:count(1), flake:count(2), flake:count(3), flake:count(4) }, { 1, 6, 6, 18 })
equal(flake:rotate(60), flake)

equal(tostring(ca.pattern("KA$DE!", { rule = "Cyclic" }):step():crop(0, 0, 2, 2)), ".A$2E!")

-- Rules that read different things in different cases match their functions, cell for cell.
local offsets = { { 0, -2 }, { 1, 0 }, { -1, 1 }, { 2, 2 }, { -2, 0 } }
for trial = 1, 12 do
  local kind, states = trial % 2 == 0 and "by_count" or "by_position", 2 + trial % 4
  local first, slots = kind == "by_count" and 0 or 1, kind == "by_count" and states or #offsets
  local function mix(cell, around)
    local seen = around[first + (cell + trial) % slots]
    if seen == trial % 3 then seen = seen + 2 * around[first + (cell * 2 + 1) % slots] end
    return (cell + seen * trial) % 7
  end
  local amid_nothing = mix(0, { [0] = #offsets, 0, 0, 0, 0, 0 })
  local function next_state(cell, around) return (mix(cell, around) - amid_nothing) % states end
  local rule = ca.rule({ states = states, neighborhood = offsets, [kind] = next_state }, "bounded:40x40")
  local start = noise(rule, 12)
  local after = start:step()
  for column = -5, 14 do
    for row = -5, 14 do
      local around = { [0] = 0, 0, 0, 0, 0 }
      for place, offset in ipairs(offsets) do
        local state = start:get(column + offset[1], row + offset[2])
        if kind == "by_count" then around[state] = around[state] + 1 else around[place] = state end
      end
      equal(after:get(column, row), next_state(start:get(column, row), around))
    end
  end
end
