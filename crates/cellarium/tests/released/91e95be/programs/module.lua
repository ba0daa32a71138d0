-- Uses every function, method, field and option of the `cellarium` module, and prints what it gets.
local ca = require "cellarium"

local function show(label, ...)
  local words = table.pack(...)
  for place = 1, words.n do words[place] = tostring(words[place]) end
  print(label .. ": " .. table.concat(words, " "))
end
local function cells(label, pattern) show(label, pattern.rule, pattern.generation, pattern.x, pattern.y, pattern) end
local function json(records) ca.write(records, { format = "json" }) end
local function contents(path) return assert(io.open(path, "rb")):read "a" end
local function column(records, key)
  local values = {}
  for place, record in ipairs(records) do values[place] = tostring(key and record[key] or record) end
  return table.concat(values, " ")
end

show("version", ca.version:find "^%d+%.%d+%.%d+" ~= nil)
local given = ca.arguments { "unnamed", count = 1, max_size = 0.5, text = "default", switch = false }
show("arguments", given[1], given.count, given.max_size, given.text, given.switch)

-- Numbers
local big = ca.integer "2^100"
show("big", big + 1, big - 1, big * 3, big // 7, big % 7, big ^ 2, big .. "!", -big)
show("compare", big > 1, big <= big, big == ca.integer "2^100", math.type(ca.integer "1e9"))
show("refused", (pcall(ca.integer, 2.0 ^ 70)), (pcall(ca.world, "glider", { rulle = "Life" })))

-- Patterns
local glider = ca.pattern { { 1, 0 }, { 2, 1 }, { 0, 2 }, { 1, 2 }, { 2, 2 } }
local noted = ca.pattern "given/notes.rle"
local options = { rule = "Immigration", topology = "torus:9x8", generation = 7, name = "two" }
local colored = ca.pattern({ { 0, 0, 1 }, { 1, 0, 2 } }, options)
cells("list", glider)
cells("options", colored)
cells("draw", ca.draw(4, 3, function(x, y) return x > y end))
cells("draw states", ca.draw(3, 1, function(x) return x end, { rule = "Immigration", generation = 2 }))
cells("soup", ca.soup { seed = 7, size = 5 })
cells("soup options", ca.soup { seed = "pin", size = "4x3", density = 0.3, symmetry = "D2_+1", rule = "HighLife" })
show("fields", noted.population, noted.width, noted.height, noted.name, colored.name, column(noted.comments))
show("bounds", noted:bounds())
show("empty", ca.pattern({}):bounds(), ca.pattern({}).x)
show("get, count", colored:get(1, 0), colored:get(2, 0), colored:count(2))
for x, y, state in colored:cells() do show("cell", x, y, state) end
cells("shift", glider:shift(-3, "2^70"))
cells("at_origin", noted:at_origin())
cells("rotate", glider:rotate(90))
cells("rotate hex", ca.pattern("2o$o!", { rule = "B2/S34H" }):rotate(60))
cells("flip x", glider:flip "x")
cells("flip y", glider:flip "y")
local moved = glider:shift(1, 0)
show("operators", glider + moved, glider * moved, glider - moved, glider == moved, moved == glider:shift(1, 0))
show("methods", glider:union(moved), glider:intersection(moved), glider:difference(moved))
cells("crop", glider:crop(1, 1, 2, 2))
show("recolor", colored:recolor(2), colored:recolor { [1] = 2, [2] = 1 })
cells("step", glider:step():step(6))
show("components", column(noted:components()), #noted:components(9))
local found = noted:find "block"
show("find", #found, found[1].x, found[1].y, #noted:find("block", { margin = 9 }))
show("find turned", #noted:find(glider:flip "x"), #noted:find(glider:flip "x", { any_orientation = true }))
show("hash", glider:hash(), glider:hash() == moved:hash())
show("apgcode", glider:apgcode(), ca.pattern("r-pentomino"):apgcode())
cells("rle", ca.pattern(noted:rle()))
noted:save "saved.mc"
noted:save("saved.data", "life106")
show("save", contents("saved.mc"):sub(1, 4), contents("saved.data"):sub(1, 10), ca.pattern "saved.mc" == noted)

-- Worlds
local world = ca.world("diehard", { rule = "Life", generation = 5, engine = "tiles", threads = 1, memory = "200M" })
world:step():step(9)
show("world", world.rule, world.generation, world.population, world.engine, world.x, world.y, world.width, world.height)
local function is_empty(now) return now.population == 0 end
show("run_until", world:run_until(is_empty, { generations = 10 }), world:run_until(is_empty, { step = 7 }))
world:set(0, 0):set(1, 0, 1):paste("block", 10, 10):paste "o$o!"
show("get", world:get(0, 0), world:get(5, 5))
cells("pattern", world:pattern())
json(world:run_until_stable { generations = 1000, population = 1000, time = 100, statistics = true })
show("set_rule", world:set_rule("HighLife", "torus:40x40").rule, world:set_rule("Seeds").rule, world.generation)
show("far", ca.world { pattern = "glider", topology = "infinite" }:step "2^100".x)
cells("universe", ca.universe:pattern())

-- Rules
local rule = ca.rule("HighLife", "torus:30x20")
show("rule", rule, rule.name, rule.family, rule.states, rule.range, rule.lattice, rule.width, rule.height)
show("rule of", ca.rule(noted), ca.rule(world), ca.rule(rule), ca.rule("Life").width, ca.rule "Life" == ca.rule "23/3")
show("rules", column(ca.rules("B3/S23", "B36/S238")))
show("neighbors", column(ca.rule("B2/S3V"):neighbors()))
show("random_rule", ca.random_rule { seed = 1 }, ca.random_rule { family = "generations", seed = "pin" })
json(rule:explain())
local parity = ca.rule {
  name = "Parity", description = "Odd counts live.", states = 2, neighborhood = "von_neumann",
  colors = { [1] = "#ffb000" }, by_count = function(_, count) return count[1] % 2 end,
}
local drift = ca.rule {
  name = "Drift", neighborhood = "hex", lattice = "hex", by_position = function(_, n) return n.NW | n[1] end,
}
cells("by_count", ca.pattern("o!", { rule = parity }):step(3))
cells("by_position", ca.pattern("o!", { rule = drift }):step(3))
parity:save "Parity.rule"
cells("saved rule", ca.pattern("o!", { rule = "Parity.rule" }):step(3))

-- Classifying and searching
local record = ca.classify("lwss", { rule = "HighLife", generations = 100, engine = "tiles", detector = "peak" })
json(record)
show("record", record.pattern, record.rotor, record.objects.xq4_6frc)
show("no statistics", ca.classify("toad", { statistics = false }).heat)
local all = ca.classify_all({ "given/several.rle", "block" }, { only = { "oscillator", "spaceship" }, unique = true })
show("classify_all", column(all, "name"), column(all, "pattern"))
local function census(shard, output)
  return ca.census {
    rule = "HighLife", soups = 4, seed = "pin", symmetry = "C2_1", size = 6, density = 0.4,
    max_generations = 50000, max_population = 20000, shard = shard, output = output, threads = 1,
  }
end
local objects = census("1/2", "one.json")
show("census", column(objects, "apgcode"), column(objects, "pattern"))
census("2/2", "two.json")
json(ca.merge({ "one.json", "two.json" }, { output = "both.json" }))
show("merged", column(ca.merge "both.json", "count"))
json(ca.census { soups = 2, size = "6x6", per_soup = true })
local swept = ca.sweep({ "Life", "B/S" }, {
  seed = "pin", soups = 2, size = 8, density = 0.4, max_generations = 9000, max_population = 9000,
})
show("sweep", column(swept, "rule"), column(swept, "verdict"), column(swept, "settled"), swept[1].pattern ~= nil)
show("sweep near", column(ca.sweep { near = "B3/S23", pattern = "block", shard = "2/2" }, "kind"))
show("sweep random", column(ca.sweep { random = 2, family = "hex", seed = 3, soups = 1, max_generations = 1 }, "rule"))
show("sweep grid", column(ca.sweep { rules = "Life", pattern = "glider", topology = "torus:8x8" }, "period"))

-- Pictures
json(ca.render("r-pentomino", "render.gif", {
  rule = "HighLife", start = 1, generations = 4, step = 2, fps = 5, size = { 60, 40 }, camera = "fit", margin = 1,
  age = true, trails = true, theme = "dark", colors = { [1] = "red" },
}))
json(ca.render(glider, "still.png", { viewport = { 0, 0, 5, 4 }, cell_size = 3, grid = false }))
show("filmstrip", ca.render(glider, "strip.png", { filmstrip = true, caption = true, generations = 2 }).frames)
local animation = ca.animation("animation.gif", { size = "80x60", theme = { background = "black", alive = "white" } })
animation:add(glider, "a label")
animation:add(ca.world(glider):step())
show("animation", animation.finished, animation:finish().frames, animation.finished)
ca.plot({ 1, 4, 9 }, "plot.png", { size = "300x200", theme = "dark", log_y = true })
ca.plot({ one = { { 1, 2 }, { 10, 3 } } }, "plot.svg", { title = "TT", x_label = "XX", y_label = "YY", log_x = true })
local svg = contents "plot.svg"
local width, height = string.unpack(">I4I4", contents "plot.png", 17)
show("plot", svg:match "TT", svg:match "XX", svg:match "YY", width, height)
show("gallery", contents(ca.gallery(all, "gallery", { title = "A title" })):match "A title")

-- Input, output and many cores
local rows = { { a = 1, b = "x,y", c = true }, { a = big, b = "=1" } }
ca.write(rows, { format = "csv", columns = { "b", "a" } })
ca.write(rows, { output = "rows.json", columns = { "a", "c" } })
io.write(contents "rows.json")
json(function() return table.remove(rows) end)
for _, what in ipairs { "patterns", "rules", "scripts", "themes" } do
  show("list " .. what, type(ca.list(what)[1].name), type(ca.list(what)[1].description))
end
for place, item in ca.progress({ "a", "b" }, "letters") do show("progress", place, item) end
for number in ca.progress(2) do show("progress", number) end
show("map", column(ca.map(3, function(number) return glider:step(number) end, { threads = 2 })))
show("map list", column(ca.map({ "block", "toad" }, function(name) return ca.classify(name).period end)))
