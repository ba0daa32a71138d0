local g, check = golly(), require "check"
local equal, list, fails = check.equal, check.list, check.fails

local function all() return g.getcells(g.getrect()) end

local function start(rle, rule)
  g.new ""
  g.setrule(rule or "Life")
  g.putcells(g.parse(rle))
end

list(g.parse("2o$\n2bo!ignored", 10, 20), { 10, 20, 11, 20, 12, 21 })
list(g.parse "\n.*\n**\n", { 1, 0, 0, 1, 1, 1 })
list(g.parse ".ApB!", { 1, 0, 1, 2, 0, 26, 0 })
list(g.parse "", {})
list(g.transform({ 1, 2 }, 10, 0, 0, -1, 1, 0), { 8, 1 })
list(g.join({ 1, 2 }, { 0 }), { 1, 2, 1 })
list(g.join({}, { 0 }), {})
list(g.evolve(g.parse "3o!", 1), { 1, -1, 1, 0, 1, 1 })

start "3o$o$bo!"
local hash = g.hash(g.getrect())
g.setbase(2)
g.setstep(12)
g.step()
list({ g.getgen(), g.getgen ",", g.getpop() }, { "4096", "4,096", "5" })
list(g.getrect(), { -1024, -1024, 3, 3 })
equal(g.hash(g.getrect()), hash)
g.run(1)
assert(g.hash(g.getrect()) ~= hash)
g.setgen "-1,000"
equal(g.getgen(), "3097")
g.reset()
list({ g.getgen(), table.unpack(g.getrect()) }, { "0", 0, 0, 3, 3 })

local modes = { ["or"] = { 0, 1, 2 }, xor = { 0, 2 }, ["and"] = { 1 }, ["not"] = { 0 } }
for mode, columns in pairs(modes) do
  start "2o!"
  g.putcells({ 0, 0, 1, 0 }, 1, 0, 1, 0, 0, 1, mode)
  equal(g.getpop(), tostring(#columns))
  for _, x in ipairs(columns) do equal(g.getcell(x, 0), 1) end
end

start("AB$C!", "WireWorld")
list(all(), { 0, 0, 1, 1, 0, 2, 0, 1, 3 })
g.setrule "Life:T2,4"
list({ g.getrule(), g.numstates(), g.getwidth(), g.getpop() }, { "B3/S23:T2,4", 2, 2, "2" })

start "4o$o!"
g.select(g.getrect())
g.rotate(0)
list(g.getselrect(), { 1, -1, 2, 4 })
list(all(), { 1, -1, 2, -1, 2, 0, 2, 1, 2, 2 })
g.rotate(1)
g.flip(0)
g.flip(1)
list(all(), { 3, 0, 0, 1, 1, 1, 2, 1, 3, 1 })

start "2$2bo$3bo!"
g.select { 0, 0, 6, 6 }
g.cut()
assert(g.empty())
list(select(3, g.getclip()), { 2, 2, 3, 3 })
equal(g.getclip(), 6)
g.setcell(10, 10, 1)
g.paste(10, 10, "copy")
list(all(), { 12, 12, 13, 13 })
g.select { 0, 0, 13, 13 }
g.shrink()
list(g.getselrect(), { 12, 12, 1, 1 })
g.clear(1)
equal(g.getpop(), "1")
g.select { 0, 0, 7, 5 }
g.randfill(100)
equal(g.getpop(), "36")

start "3o5b3o!"
g.select { -1, -1, 5, 3 }
g.advance(0, 1)
list(all(), { 1, -1, 1, 0, 8, 0, 9, 0, 10, 0, 1, 1 })

g.save("kept.dat", "mc")
assert(check.contents("kept.dat"):find "^%[M2%]")
g.store({ 0, 0, 1, 1 }, "pair.rle")
list(g.load "pair.rle", { 0, 0, 1, 1 })
list(g.getfiles ".", { "check.lua", "kept.dat", "pair.rle", "test.lua" })
equal(g.addlayer(), 1)
assert(g.empty())
g.open "kept.dat"
g.duplicate()
g.new "third"
list({ g.numlayers(), g.getname(), g.getname(1) }, { 3, "third", "kept.dat" })
g.dellayer()
equal(g.getpop(), "6")

equal(g.getstring("How many?", "7"), "7")
equal(g.setoption("showgrid", 1) + g.getoption "showgrid", 1)
g.doevent ""
fails("g.overlay needs Golly's window", function() g.overlay "create 9 9" end)
fails("there is no selection", function() g.clear(0) end)
fails("a rectangle must be", function() g.select { 1, 2 } end)
fails("`z` has no meaning in RLE", function() g.parse "oz!" end)
