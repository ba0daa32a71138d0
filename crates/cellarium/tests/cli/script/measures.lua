-- Soups of many states, arrays and measurements.
local ca, check = require "cellarium", require "check"
local equal, list, fails = check.equal, check.list, check.fails

local function near(actual, expected, tolerance)
  if math.abs(actual - expected) > (tolerance or 1e-9) then error(("%s is not near %s"):format(actual, expected), 2) end
end

local function soup(density, symmetry)
  return ca.soup { rule = "QuadLife", size = 100, seed = 1, density = density, symmetry = symmetry }
end
local counts = soup { 0.3, 0, 0.2 }:counts()
near(counts[1], 3000, 200)
near(counts[3], 2000, 200)
list({ tostring(counts[0]), counts[2], counts[4] }, { "nil", 0, 0 })
for _, count in ipairs(soup "all":counts()) do near(count, 2000, 200) end
equal(soup { 0.3, 0.2 }:recolor { [2] = 0 }, soup(0.3))
equal(soup("all", "C4_1"):rotate(90):at_origin(), soup("all", "C4_1"):at_origin())
equal(ca.soup { seed = 1, density = "all" }, ca.soup { seed = 1 })
fails("add up to more than 1", function() soup { 0.7, 0.7 } end)
fails("last state is 1", function() ca.soup { density = { 0.1, 0.1 } } end)

-- Arrays keep their place on a grid of their size, whatever its parity and the rule's background.
for _, setting in ipairs {
  { rule = "Cyclic", topology = "torus:7x4" }, { rule = "B0123478/S01234678", topology = "bounded:7x4" },
  { rule = "LatticeGas", topology = "torus:6x6" }, { rule = "Rule45", topology = "ring:9" },
} do
  local rule, rows = ca.rule(setting.rule, setting.topology), {}
  for y = 1, rule.height do
    rows[y] = {}
    for x = 1, rule.width do rows[y][x] = x > 1 and (x * y + x // 2) % rule.states or 0 end
  end
  local pattern = ca.from_rows(rows, setting)
  for y, row in ipairs(ca.world(pattern):rows()) do list(row, rows[y]) end
  for _, file in ipairs { "a.npy", "a.csv", "a.npy.gz", "a.CSV.gz" } do
    pattern:save(file)
    equal(ca.pattern(file, setting), pattern)
  end
end
list({ select(2, ca.pattern "glider":shift(5, -3):rows()) }, { 5, -3 })
equal(#ca.pattern {}:rows(), 0)
fails("row 2 has 1 cells", function() ca.from_rows { { 1, 1 }, { 1 } } end)
fails("at [1][2]", function() ca.from_rows { { 1, 0.5 } } end)
fails("count from 1", function() ca.from_rows { [0] = { 1 }, { 1 } } end)
fails("does not fit", function() ca.from_rows({ { 0, 0, 1 } }, { topology = "torus:2x2" }) end)
fails("over the limit", function() (ca.pattern "o!" + ca.pattern "o!":shift(1e6, 1e6)):rows() end)

local board = ca.draw(8, 8, function(x, y) return (x + y) % 2 end, { topology = "torus:8x8" })
near(board:entropy(), 1)
near(board:entropy(3), 1)
near(ca.soup { size = 200, seed = 1, topology = "torus:200x200" }:entropy(2), 4, 0.01)
fails("1 to 16 cells", function() board:entropy(5) end)
equal(#board:clusters(), 32)
list(board:clusters { state = 0, corners = true }, { 32 })
local split = { { 1, 0, 2, 1 }, { 0, 0, 2, 0 } }
list(ca.from_rows(split, { rule = "SIR", topology = "torus:4x2" }):clusters(), { 2, 2 })
list(ca.from_rows(split, { rule = "SIR" }):clusters(), { 2, 1, 1 })
-- The first triangle points down, and so touches the one below it at a point only.
list(ca.from_rows({ { 1 }, { 1 }, { 1 } }, { rule = "B3/S23L" }):clusters(), { 2, 1 })
list(ca.from_rows({ { 1, 0, 1 }, { 0, 1, 0 } }, { rule = "B2/S34H" }):clusters(), { 2, 1 })

local a, b = ca.from_rows({ { 1, 2, 0, 2 } }, { rule = "SIR" }), ca.from_rows({ { 1, 1, 2, 0 } }, { rule = "SIR" })
equal(tostring(a:xor(b)), "3A!")
equal(a:hamming(a), 0)
local flashing = ca.pattern({}, { rule = "B0/S", topology = "torus:4x4" })
equal(flashing:hamming(flashing:step()), 16)
local dot = ca.pattern("o!", { rule = "B0/S" })
fails("infinitely many", function() dot:hamming(dot:step()) end)
equal(ca.pattern "gosper-glider-gun":step "2^80":counts()[1], ca.pattern "gosper-glider-gun":step "2^80".population)

local blinker = ca.world "3o!"
local rows, x, y = blinker:average(4)
list({ x, y, blinker.generation }, { 0, -1, 4 })
list(rows[2], { 0.5, 1.0, 0.5 })
list(blinker:average(2, 0)[1], { 1.0, 0.5, 1.0 })
fails("no holes", function() ca.from_rows { [1] = 1, [5] = 1 } end)
equal(ca.soup { rule = "Rule30", size = 9, density = 1 }.population, 9)
