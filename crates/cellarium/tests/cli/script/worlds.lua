local ca, check = require "cellarium", require "check"
local equal, list = check.equal, check.list

for _, engine in ipairs { "auto", "tiles", "hashlife" } do
  equal(ca.world({ pattern = "acorn", engine = engine }):step(5206).population, 633)
end

local world = ca.world { rule = "Life", topology = "torus:8x8" }
world:set(-1, 0):set(0, 0):set(1, 0)
local before = world:pattern()
list({ world:step():get(0, 1), world.width, world.height, before.width }, { 1, 1, 3, 3 })
world:set_rule "Seeds"
list({ world.rule, world.generation }, { "B2/S:T8,8", 1 })
equal(world:set_rule("Life", "infinite").rule, "B3/S23")

local big = ca.soup { size = 200, seed = 1 }
equal(ca.world("block"):paste(big, 50, 0):pattern(), ca.pattern "block" + big:shift(50, 0))
equal(ca.world():paste("glider", 3, 4):pattern(), ca.pattern("glider"):shift(3, 4))

local function is_empty(each) return each.population == 0 end
local diehard = ca.world "diehard"
equal(diehard:run_until(is_empty, { generations = 100, step = 30 }), false)
equal(diehard.generation, 100)
equal(diehard:run_until(is_empty), true)
equal(diehard.generation, 130)

local pentomino = ca.world "r-pentomino"
equal(pentomino:run_until_stable().kind, "ash")
list({ pentomino.generation, pentomino.population }, { 1103, 116 })

local rule = ca.rule("b2/s34", "hex-torus:30x20")
list({ "" .. rule, rule.name, rule.lattice, rule.width }, { "B2/S34H:T30,20", "B2/S34H", "hex", 30 })
equal(ca.rule "HighLife", ca.rule "23/36")
equal(ca.rule("Life"):explain().states, 2)
equal(#ca.rules("B3/S23", "B368/S238"), 8)
assert(#ca.rule("Life"):neighbors() >= 16)
equal(ca.random_rule { seed = 1 }, ca.random_rule { seed = 1 })
assert(ca.random_rule { seed = 1 } ~= ca.random_rule { seed = 2 })

local own = ca.rule {
  name = "Own",
  by_count = function(cell, count) return (count[1] == 3 or cell + count[1] == 3) and 1 or 0 end,
}
equal(ca.classify("lwss", { rule = own }).speed, "c/2")
own:save "Own.rule"
equal(ca.pattern("acorn", { rule = "Own.rule" }):step(99), ca.pattern("acorn"):step(99))
