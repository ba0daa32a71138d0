-- Rules by sums, blocks, phases and chance do what their functions say.
local ca, check = require "cellarium", require "check"
local equal, fails = check.equal, check.fails

local function soup(rule, grid, size)
  return ca.soup { rule = rule, topology = grid, size = size, density = "all", seed = 1 }
end

-- One generation on a torus, cell by cell.
local function stepped(pattern, next_state)
  local rows, left, top = pattern:rows()
  local new = {}
  for y = 1, #rows do
    new[y] = {}
    for x = 1, #rows[y] do
      local function at(dx, dy) return rows[(y + dy - 1) % #rows + 1][(x + dx - 1) % #rows[y] + 1] end
      new[y][x] = next_state(at, left + x - 1, top + y - 1, pattern.generation)
    end
  end
  return ca.from_rows(new, { rule = pattern })
end

local function agrees(pattern, next_state)
  for _ = 1, 4 do
    equal(pattern:step(), stepped(pattern, next_state))
    pattern = pattern:step()
  end
end

agrees(soup("Hodgepodge(n=20,g=5)", "torus:70x9", "70x9"), function(at)
  local infected, ill, total = 0, 0, 0
  for dy = -1, 1 do
    for dx = -1, 1 do
      total = total + at(dx, dy)
      if at(dx, dy) == 20 then ill = ill + 1 elseif at(dx, dy) > 0 then infected = infected + 1 end
    end
  end
  if at(0, 0) == 0 then return infected // 2 + ill // 3 end
  return at(0, 0) == 20 and 0 or math.min(20, total // (infected + ill) + 5)
end)

local phased = ca.rule {
  states = 5, period = { x = 3, y = 2, t = 3 },
  by_position = function(cell, n, at) return (cell + n.E * at.x + n.N * at.y + at.t) % 5 end,
}
agrees(soup(phased, "torus:66x6", "66x6"), function(at, x, y, t)
  return (at(0, 0) + at(1, 0) * (x % 3) + at(0, -1) * (y % 2) + t % 3) % 5
end)

local signed = ca.rule {
  states = 30, lattice = "line", neighborhood = { { -2, 0 }, { 1, 0 }, { 3, 0 } }, period = { x = 2 },
  sums = { spin = function(state) return 100 * state - 700 end, odd = function(state) return state % 2 == 1 end },
  by_sums = function(cell, sums, at) return (cell + sums.spin // 100 + 7 * sums.odd + at.x) % 30 end,
}
agrees(soup(signed, "ring:1100", "1100x1"), function(at, x)
  local a, b, c = at(-2, 0), at(1, 0), at(3, 0)
  return (at(0, 0) + a + b + c - 21 + 7 * (a % 2 + b % 2 + c % 2) + x % 2) % 30
end)

local wide = {}
for dx = -3, 3 do for dy = -3, 3 do if dx ~= 0 or dy ~= 0 then wide[#wide + 1] = { dx, dy } end end end
local majority = ca.rule {
  states = 3, neighborhood = wide, by_count = function(_, n) return n[0] > 17 and 0 or n[1] > n[2] and 1 or 2 end,
}
agrees(soup(majority, "torus:12x12", 12), function(at)
  local n = { [0] = 0, 0, 0 }
  for _, to in ipairs(wide) do n[at(to[1], to[2])] = n[at(to[1], to[2])] + 1 end
  return n[0] > 17 and 0 or n[1] > n[2] and 1 or 2
end)

local turning = ca.rule {
  states = 3, period = { x = 4, t = 3 },
  by_block = function(nw, ne, sw, se, at) return sw, nw, se, (ne + at.x + at.t) % 3 end,
}
agrees(soup(turning, "torus:12x6", "12x6"), function(at, x, y, t)
  local dx, dy = (x + t) % 2, (y + t) % 2
  local new = { at(-dx, 1 - dy), at(-dx, -dy), at(1 - dx, 1 - dy), (at(1 - dx, -dy) + (x - dx) % 4 + t % 3) % 3 }
  return new[1 + dx + 2 * dy]
end)

-- What a rule string can say is the same rule.
local function life(cell, live) return live == 3 or live + cell == 3 end
equal(ca.rule { sums = { live = function(s) return s end }, by_sums = function(c, s) return life(c, s.live) end },
  ca.rule "Life")
equal(ca.rule { lattice = "triangular", by_count = function(c, n) return life(c, n[1]) end }, ca.rule "B3/S23L")
equal(ca.rule { lattice = "triangular", neighborhood = "von_neumann", by_count = function(_, n) return n[1] == 1 end },
  ca.rule "B1/S1LE")
equal(ca.rule { lattice = "line", by_position = function(c, n) return n.W ~ (c | n.E) end }, ca.rule "Rule30")
equal(ca.rule { by_block = function(a, b, c, d) return d, c, b, a end },
  ca.rule "M0,8,4,12,2,10,6,14,1,9,5,13,3,11,7,15")
equal(ca.rule "NoisyLife(noise=0,seed=4)", ca.rule "Life")

-- Blocks share their draw, across the edges too, so nothing is made or lost.
for _, rule in ipairs { "FallingSand", "LatticeGas(scatter=0.5)" } do
  local start = ca.soup { rule = rule, topology = "torus:70x66", size = "70x66", density = { 0.3, 0.05 }, seed = 1 }
  check.list(start:step(50):counts(), start:counts())
  assert(ca.rule(rule).chance and start:step(50) ~= start:step(48))
end
local gas = soup("LatticeGas", "torus:20x20", 20)
equal(gas:step(31):step(-31), gas)

-- A rate and independent odds in a block give their probabilities.
local function share(definition)
  return ca.world { rule = ca.rule(definition), topology = "torus:200x200" }:step().population / 40000
end
assert(math.abs(share { rate = 0.5, by_count = function() return { [1] = 0.4 } end } - 0.2) < 0.01)
assert(math.abs(share { by_block = function() return { [1] = 0.2 }, { [1] = 0.6 }, 0, 1 end } - 0.45) < 0.01)

-- In place, a cell that copies its west neighbor passes a state on by e - 1 cells on average, not by 1.
local copying = ca.rule { lattice = "line", update = "random", by_position = function(c, n) return c | n.W end }
local seeds = ca.draw(20000, 1, function(x) return x % 20 == 0 end, { rule = copying, topology = "ring:20000" })
assert(math.abs(seeds:step().population / 1000 - math.exp(1)) < 0.1)
assert(ca.rule "Ising(seed=1)" ~= ca.rule "Ising(seed=2)")

-- Luck is no period, but an absorbing state is proved, at the generation that it is reached.
local budget = { generations = 300 }
equal(ca.classify(ca.pattern("block", { rule = "NoisyLife(noise=1e-9):T6,6" }), budget).kind, "unknown")
equal(ca.classify(ca.pattern("blinker", { rule = "NoisyLife(noise=0,rate=0.999999)" }), budget).kind, "unknown")
equal(ca.classify(ca.pattern("block", { rule = "NoisyLife(noise=0,rate=0.5)" })).apgcode, "xs4_33")
local outbreak = ca.world("2A$2A!", { rule = "SIR", topology = "torus:30x30" })
local record = ca.classify(outbreak)
outbreak:run_until(function() return outbreak:counts()[1] == 0 end)
check.list({ record.kind, record.onset }, { "still_life", outbreak.generation })
equal(ca.classify(ca.pattern("A!", { rule = "FallingSand" })).kind, "spaceship")
equal(ca.classify(ca.pattern("o!", { rule = "DomanyKinzel(p1=0.3,p2=0.3)" })).kind, "dies")

equal(ca.rule "ising( seed = 3, T=2.0, field=0 )".name, "Ising(T=2,seed=3)")
equal(ca.rule "SIR(neighborhood='hex')".lattice, "hex")
equal(ca.rule "ForestFire(growth=0.5)".parameters.lightning, 1e-5)

local function returning(result)
  return function() ca.rule { states = 3, by_count = function() return result end } end
end
fails("from 0 to 1, not -0.1", returning { [1] = -0.1 })
fails("from 0 to 1, not NaN", returning { [1] = 0 / 0 })
fails("add up to 1.1", returning { [1] = 0.6, [2] = 0.5 })
fails("a state from 0 to 2, but got 3", returning { [3] = 0.1 })
fails("did you mean `growth`?", function() ca.rule "ForestFire(grwoth=1)" end)
fails("must be a number", function() ca.rule "ForestFire(growth=much)" end)
fails("set twice", function() ca.rule "ForestFire(growth=1,growth=0)" end)
fails("this rule has none", function() ca.rule "Sandpile(seed=1)" end)
fails("no Lua plugin", function() ca.rule "HighLife(p=1)" end)
fails("would fill an infinite grid", function() ca.world { rule = "ForestFire" } end)
fails("needs a finite grid", function() ca.world { rule = copying } end)
fails("multiple of 3", function() ca.world { rule = phased, topology = "torus:10x10" } end)
fails("go together", function() ca.rule { by_sums = life } end)
fails("whole number", function() ca.rule { sums = { half = function(s) return s / 2 end }, by_sums = life } end)
fails("four states", function() ca.rule { by_block = function() return 0, 0 end } end)
fails("at most 64 places", function() ca.rule { period = { x = 9, y = 9 }, by_count = life } end)
fails("cannot have chance", function() ca.rule "SIR":save "SIR.rule" end)
fails("phases of Ising", function() ca.world { rule = "Ising", topology = "klein:6x6" } end)
assert(ca.rule { states = 3, by_count = function() return { [0] = 0.9, 0.1, 1 - 0.9 - 0.1 } end }.chance)
