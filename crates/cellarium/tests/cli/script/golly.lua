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

local modes = { ["or"] = { 0, 1, 2 }, xor = { 0, 2 }, ["and"] = { 0, 1 }, ["not"] = { 0 } }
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
equal(g.setoption("showgrid", 0) + g.getoption "showgrid", 1)
g.doevent ""
fails("g.overlay needs Golly's window", function() g.overlay "create 9 9" end)
fails("there is no selection", function() g.clear(0) end)
fails("a rectangle must be", function() g.select { 1, 2 } end)

-- Parsing.
list(g.parse "2x$o!", { 0, 0, 1, 1, 0, 1, 0, 1, 1 })
list(g.parse "ozo!", { 0, 0, 1, 0 })
list(g.parse "0oo!", { 0, 0, 1, 0 })
list(g.parse "!A picture\n.*", { 1, 0 })

-- Modes of `putcells`.
local function put(array, mode) g.putcells(array, 0, 0, 1, 0, 0, 1, mode) end
start "o4bo!"
put({ 0, 0 }, "and")
list(all(), { 0, 0, 5, 0 })
put({ 0, 0, 0 }, "and")
list(all(), { 5, 0 })
start("", "WireWorld")
put({ 0, 0, 1, 1, 0, 0, 0 }, "not")
list(all(), { 0, 0, 2, 1, 0, 3, 0 })
put({ 1, 0 }, "not")
list(all(), { 0, 0, 2 })
fails("cannot `xor` a cell in state 2", function() put({ 0, 0 }, "xor") end)
start("B!", "/2/3")
put({ 0, 0, 1 }, "xor")
equal(g.getcell(0, 0), 2)
fails("has no state 3", function() g.evolve({ 0, 0, 3 }, 1) end)

-- A bounded grid.
start "3o!"
g.select { -20, -20, 23, 21 }
g.setrule "B3/S23:T10,4"
list(g.getselrect(), { -5, -2, 8, 3 })
g.rotate(0)
list(g.getselrect(), { -5, -2, 8, 3 })
list(all(), { 0, 0, 1, 0, 2, 0 })
g.setclipstr "3o!"
for _, reach_outside in ipairs {
  function() g.putcells { 100, 100 } end,
  function() g.getcell(5, 0) end,
  function() g.setcell(0, -3, 1) end,
  function() g.evolve({ 0, 2 }, 1) end,
  function() g.store({ 0, 2 }, "outside.rle") end,
  function() g.paste(-6, 0, "or") end,
  function() g.setpos("5", "0") end,
  function() g.select { 0, 0, 6, 1 } end,
  function() g.getcells { 0, 0, 1, 3 } end,
  function() g.hash { -6, 0, 1, 1 } end,
  function() g.visrect { -6, 0, 1, 1 } end,
} do
  fails("outside the grid of B3/S23:T10,4", reach_outside)
end
g.paste(4, 1, "or")
list(all(), { 0, 0, 1, 0, 2, 0, 4, 1 })

-- The clipboard takes every format.
local function clip(text)
  g.setclipstr(text)
  local width, height, cells = g.getclip()
  return { width, height, table.unpack(cells) }
end
start ""
for _, glider in ipairs {
  ".O.\n..O\nOOO\n", ".o.\r\n..o\r\nooo", "!Name: x\n.O.\n..O\nOOO\n", "bo$2bo$3o!", "xq4_456\n",
  "#Life 1.06\n6 5\n7 6\n5 7\n6 7\n7 7\n", "#CXRLE Pos=9,9\nx = 0, y = 0\nbo$2bo$3o!",
} do
  list(clip(glider), { 3, 3, 1, 0, 2, 1, 0, 2, 1, 2, 2, 2 })
end
list(clip "...\n.*\n.\n", { 3, 3, 1, 1 })
list(clip "x = 4, y = 5, rule = B3/S23:T10,10\n$bo!", { 4, 5, 1, 1 })
list(clip "x = 4, y = 3\n!", { 4, 3 })
list(clip "x = 2, y = 1, rule = WireWorld\nAC!", { 2, 1, 0, 0, 1, 1, 0, 3, 0 })
g.paste(0, 0, "or")
list({ g.getrule(), table.unpack(all()) }, { "B3/S23", 0, 0, 1, 0 })
fails("no pattern in this text", function() clip "Dear reader" end)
start("2$3.A$.B!", "WireWorld")
g.select { 0, 0, 5, 5 }
g.copy()
equal(g.getclipstr(), "x = 5, y = 5, rule = WireWorld\n2$3.A$.B!\n")
list(clip "CB!", { 2, 1, 0, 0, 3, 1, 0, 2, 0 })
start("AB!", "/2/3")
g.setclipstr "3A!"
g.paste(0, 0, "xor")
list(all(), { 1, 0, 2, 2, 0, 1, 0 })

-- The algorithm follows the rule, and the rule the algorithm.
start ""
list({ g.numalgos(), g.getalgo(5), g.getalgo(6) }, { 7, "Super", "RuleLoader" })
for rule, expected in pairs {
  ["LifeHistory"] = { "Super", 8, "Square" },
  ["B36/S23Super"] = { "Super", 8, "Square" },
  ["345/2/4H"] = { "Generations", 8, "Hexagonal" },
  ["Bosco"] = { "Larger than Life", 10, "Square" },
  ["WireWorld"] = { "RuleLoader", 8, "Square" },
  ["B2/S13V"] = { "HashLife", 8, "von Neumann" },
  ["B03/S23"] = { "QuickLife", 10, "Square" },
} do
  g.setalgo "HashLife"
  g.setrule(rule)
  list({ g.getalgo(), g.getbase(), g.getgridtype() }, expected)
end
start("AC!", "WireWorld:T8,8")
g.setalgo "HashLife"
list({ g.getrule(), g.getoption "hashing", table.unpack(all()) }, { "B3/S23:T8,8", 1, 0, 0, 1, 0 })
g.setstep(3)
g.setalgo "HashLife"
equal(g.getstep(), 3)
equal(g.setoption("hashing", 0), 1)
list({ g.getalgo(), g.getstep() }, { "QuickLife", 0 })
g.setalgo "Super"
equal(g.getrule(), "LifeSuper:T8,8")
start("", "R2,C4,M1,S2..3,B3..3,NM")
g.select { 0, 0, 9, 9 }
g.randfill(100)
equal(require("cellarium").universe:pattern():count(1), 81)

-- Running and going back.
start ""
g.run(5)
g.step()
equal(g.getgen(), "0")
g.setstep(-9)
equal(g.getstep(), -4)
start "3o!"
g.run(0)
g.setcell(9, 9, 1)
g.select { 0, 0, 2, 2 }
g.setname "before"
g.run(1)
g.setrule "WireWorld"
g.setstep(2)
g.select {}
g.setname "after"
g.reset()
list({ g.getpop(), g.getrule(), g.getalgo(), g.getstep(), g.getname() }, { 4, "B3/S23", "QuickLife", 0, "before" })
list(g.getselrect(), { 0, 0, 2, 2 })

-- A clone has its own name and view.
g.setlayer(0)
g.setname "first"
g.clone()
g.setname "second"
g.setname ""
g.setmag(3)
g.setstep(2)
g.movelayer(0, 0)
list({ g.getlayer(), g.getname(), g.getname(0) }, { 1, "second", "first" })
g.dellayer()
list({ g.getmag(), g.getstep() }, { 0, 2 })

-- Colors and options.
start("", "345/2/4")
list(g.getcolors(), { 0, 48, 48, 48, 1, 255, 0, 0, 2, 255, 128, 0, 3, 255, 255, 0 })
g.setcolors { 0, 0, 0, 200, 100, 50 }
g.setcolors { 3, 1, 2, 3 }
list(g.getcolors(2), { 2, 100, 50, 25 })
list(g.getcolors(3), { 3, 1, 2, 3 })
g.setrule "345/2/4"
list(g.getcolors(3), { 3, 255, 255, 0 })
fails("has no state 4", function() g.getcolors(4) end)
fails("from 0 to 255", function() g.setcolors { 1, 256, 0, 0 } end)
list({ g.setcolor("select", 1, 2, 3) }, { 75, 175, 0 })
list({ g.getcolor "select" }, { 1, 2, 3 })
fails("no color `selection`", function() g.getcolor "selection" end)
list({ g.getoption "showcellborders", g.getoption "showpatterns", g.getoption "savexrle" }, { 1, 1, 1 })
g.setoption("drawingstate", 9)
g.setoption("opacity", 0)
list({ g.getoption "drawingstate", g.getoption "opacity" }, { 3, 1 })
list({ g.query("Go on?", ""), g.sound(), g.getscale(), g.getevent(false) }, { "No", 0, 1.0, "" })
g.help "index.html"
fails("the cursor must be", function() g.setcursor "draw" end)

-- Files.
local function write(path, text) assert(io.open(path, "wb")):write(text):close() end
write("placed.rle", "#CXRLE Pos=100,50\n#N Pair\n#O Nobody\n#C Two cells\nx = 2, y = 2\nbo$o!")
list(g.load "placed.rle", { 1, 0, 0, 1 })
g.open "placed.rle"
equal(g.getinfo(), "#N Pair\n#O Nobody\n#C Two cells\n")
g.save("placed.rle", "RLE")
assert(check.contents("placed.rle"):find "Pos=100,50.*#C Two cells")
g.save("packed.rle", "rle.gz")
list({ g.getname(), check.contents("packed.rle"):byte(1, 2) }, { "packed.rle", 31, 139 })
list(g.load(g.getpath()), { 1, 0, 0, 1 })
g.setgen "7"
g.store({ 5, 5 }, "stored.rle")
assert(check.contents("stored.rle"):find "^#CXRLE Pos=5,5 Gen=7\n")
g.setoption("savexrle", 0)
g.save("plain.gz", "rle")
equal(check.contents "plain.gz", "x = 2, y = 2, rule = B3/S23\nbo$o!\n")
equal(g.getfiles "nonesuch", nil)
fails("there is no folder nonesuch", function() g.setdir("rules", "nonesuch") end)
g.setdir("rules", ".")
write(g.getdir "rules" .. "Mine.rule",
  "@RULE Mine\n@TABLE\nn_states:5\nneighborhood:Moore\nsymmetries:none\n@COLORS\n2 7 8 9\n")
g.setrule "Mine:T400,400"
list({ g.getrule(), table.unpack(g.getcolors(2)) }, { "Mine:T400,400", 2, 7, 8, 9 })
g.open "Mine.rule"
equal(g.getrule(), "Mine")
