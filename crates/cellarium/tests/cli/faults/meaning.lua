local ca = require "cellarium"
local check = require "check"
local equal, fails = check.equal, check.fails

-- Rules are equal by what they do.
local function counting(birth)
  return ca.rule { by_count = function(cell, count)
    return (count[1] == birth or cell == 1 and (count[1] == 2 or count[1] == 3)) and 1 or 0
  end }
end
assert(counting(3) ~= counting(4))
assert(counting(3) == ca.rule "Life")
assert(ca.rule("Life", "torus:8x8") ~= ca.rule "Life")

fails("odds", function()
  ca.rule { by_count = function(cell) return cell == 1 and math.random() > 0.01 and 1 or 0 end }
end)
assert(math.random() < 1)

-- A drawing of the grid's size covers the grid, whatever is drawn.
for _, at in ipairs { 0, 3, 7 } do
  local dot = ca.draw(8, 8, function(x, y) return x == at and y == at end, { topology = "torus:8x8" })
  check.list({ dot:bounds() }, { at - 4, at - 4, 1, 1 })
end

local full = ca.world(ca.draw(4, 4, function() return true end, { topology = "torus:4x4" }))
equal(full:get(2, 0), 1)
equal(full:set(-2, 0, 0):get(102, -40), 0)
equal(ca.world("o!", { topology = "bounded:1x1" }):get(1, 0), 0)

fails("for rows of states", function() ca.pattern { { 0, 1, 0, 0 }, { 0, 0, 1, 0 }, { 1, 1, 1, 0 } } end)
local movie = ca.animation "movie.gif"
fails("label", function() movie:add("glider", {}) end)
movie:add "glider"

local name = "12345678901234567890"
equal(ca.rule { name = name, by_count = function(cell) return cell end }:explain().rule, name)
