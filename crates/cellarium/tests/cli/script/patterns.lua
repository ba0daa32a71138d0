local ca, check = require "cellarium", require "check"
local equal, list = check.equal, check.list

local ell = ca.pattern "o$o$2o!"
equal(ca.pattern { { 0, 0 }, { 0, 1 }, { 0, 2 }, { 1, 2, 1 } }, ell)
equal(ca.draw(2, 3, function(x, y) return x == 0 or y == 2 end), ell)
list({ ell:shift(5, -7):bounds() }, { 5, -7, 2, 3 })
list({ ell:bounds() }, { 0, 0, 2, 3 })
equal(tostring(ell:rotate(90)), "3o$o!")
equal(ell:rotate(-270), ell:rotate(90))
equal(tostring(ell:flip "x"), "bo$bo$2o!")
equal(ell:flip("x"):flip "y", ell:rotate(180))

local block = ca.pattern("block"):at_origin()
equal(tostring(ell + block), "2o$2o$2o!")
equal(tostring(ell * block), "o$o!")
equal(ell - block, ell:crop(0, 2, 9, 9))
equal(ell:union(block):difference(block), ell:difference(ell:intersection(block)))
equal(ell:shift("2^70", 0):hash(), ell:hash())
assert(ell:hash() ~= ell:flip("x"):hash() and ell ~= ell:shift(1, 0))

local seen = {}
for x, y, state in ell:recolor(7):cells() do seen[#seen + 1] = x .. y .. state end
list(seen, { "007", "017", "027", "127" })
equal(ell:get(1, 2) + ell:get(1, 1), 1)

local nothing = ca.pattern {}
list({ nothing.population, #nothing:components() }, { 0, 0 })
equal(nothing.x or nothing.width or nothing:bounds(), nil)
equal((nothing + ca.pattern("A!", { rule = "WireWorld" })).rule, "WireWorld")

-- Hexagons have their own turns, mirrors and neighbors.
local ship = ca.pattern("xq10_57tgi8", { rule = "B245/S3H" })
for _, turned in ipairs { ship:rotate(60), ship:flip "x", ship:flip "y" } do
  equal(turned:apgcode(), assert(ship:apgcode()))
end
local southwest = ca.pattern({ { 0, 1 } }, { topology = "hex" })
list({ southwest:rotate(60):bounds() }, { -1, 0, 1, 1 })
list({ southwest:flip("x"):bounds() }, { 1, 1, 1, 1 })
list({ southwest:flip("y"):bounds() }, { -1, -1, 1, 1 })
equal(#ca.pattern("bo$o!", { topology = "hex" }):components(), 2)
equal(#ca.pattern("bo$o!"):components(), 1)

local field = block + block:shift(3, 0) + ell:shift(10, 0) + ell:rotate(90):shift(20, 0)
list({ #field:components(), #field:components(2) }, { 4, 3 })
equal(field:find(ell)[1], ell:shift(10, 0))
list({ #field:find(ell), #field:find(ell, { any_orientation = true }) }, { 1, 2 })
list({ #field:find(block), #field:find(block, { margin = 2 }) }, { 2, 0 })
list({ #block:find "2o!", #block:find("2o!", { margin = 0 }) }, { 0, 2 })
equal(ca.pattern("r-pentomino"):apgcode(), nil)

local kept = ca.pattern(ell:shift(-3, 4), { rule = "B36/S23:T20,20", generation = 9, name = "ell" })
for _, name in ipairs { "ell.rle", "ell.mc.gz" } do
  kept:save(name)
  local back = ca.pattern(name)
  equal(back, kept)
  list({ back.rule, back.generation }, { "B36/S23:T20,20", 9 })
end
equal(ca.pattern(kept:rle()).name, "ell")
equal(ca.pattern(ell:shift(99, 0), { topology = "torus:8x8" }).x, -1)

equal(ca.soup { seed = "a", size = 20, density = 0.25 }, ca.pattern "soup:20x20:a:0.25")
assert(ca.soup { seed = 1 } == ca.soup { seed = "1" } and ca.soup() ~= ca.soup())

-- Big integers stay exact, and become plain ones when they fit.
local far = ca.pattern("glider"):step "2^100"
equal(far.x - ca.pattern("glider").x, ca.integer "2^98")
equal(math.type(far.generation // ca.integer "2^90"), "integer")
equal(far.generation * 3 % 7 .. "", "6")
assert(far.generation > math.maxinteger and far.generation < 1e31 and -far.generation < 0)
equal(far.generation / 2 ^ 99, 2.0)
