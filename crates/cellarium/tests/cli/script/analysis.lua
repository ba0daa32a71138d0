local ca, check = require "cellarium", require "check"
local equal, list, contents = check.equal, check.list, check.contents

local glider = ca.classify "glider"
list({ glider.name, glider.kind, glider.period, glider.speed }, { "glider", "spaceship", 4, "c/4" })
equal(glider.pattern, ca.pattern "glider")
equal(ca.classify("acorn", { generations = 10 }).kind, "unknown")
equal(ca.classify("r-pentomino", { detector = "peak" }).peak, 319)

local kept = ca.classify_all({ "toad", "block", "xs4_33" }, { only = "still_life", unique = true })
list({ #kept, kept[1].name }, { 1, "block" })

local whole = ca.census { soups = 40, seed = 1 }
for shard = 1, 2 do ca.census { soups = 40, seed = 1, shard = shard .. "/2", output = shard .. ".json" } end
equal(tostring(ca.merge({ "1.json", "2.json" })[1]), tostring(whole[1]))
equal(ca.census({ soups = 3, per_soup = true })[3].soup, 2)

local swept = ca.sweep({ "B3/S23..B36/S23" }, { pattern = ca.pattern "glider" })
list({ swept[1].kind, swept[2].rule }, { "spaceship", "B36/S23" })
equal(ca.sweep(ca.rule "B/S")[1].verdict, "dies")

local rows = { { a = 1 }, { a = ca.integer "2^70", b = "=x,y" } }
ca.write(rows, { output = "rows.csv" })
equal(contents "rows.csv", "a,b\n1,\n1180591620717411303424,\"'=x,y\"\n")
ca.write(function() return table.remove(rows, 1) end, { output = "rows.json", columns = { "a" } })
equal(contents "rows.json", '{"a":1}\n{"a":"1180591620717411303424"}\n')
ca.write({ glider }, { output = "glider.csv" })
assert(contents("glider.csv"):find "^name,rule,kind,onset,period,dx,dy,speed,apgcode,population,")

equal(ca.render("pulsar", "pulsar.gif", { theme = "chalkboard" }).frames, 3)
assert(contents("pulsar.gif"):find("\x22\x41\x3a", 1, true))
ca.plot({ up = { 1, 2, 3 }, down = { { 0, 3 }, { 2, 0.5 } } }, "lines.svg", { title = "Lines" })
assert(contents("lines.svg"):find "down")
assert(contents(ca.gallery(kept, "site", { title = "Kept" })):find "xs4_33")

local counted = {}
for place, item in ca.progress { "a", "b" } do counted[place] = item end
list(counted, { "a", "b" })
