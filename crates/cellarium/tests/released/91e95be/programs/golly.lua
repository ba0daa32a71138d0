-- Uses every documented command of Golly's API, and prints what it gets.
local g = golly()

local function show(label, ...)
  local words = table.pack(...)
  for place = 1, words.n do
    local word = words[place]
    words[place] = type(word) == "table" and "{" .. table.concat(word, ",") .. "}" or tostring(word)
  end
  g.show(label .. ": " .. table.concat(words, " "))
end
local function universe(label) show(label, g.getgen(), g.getpop(), g.getcells(g.getrect())) end

show("start", g.getrect(), g.getselrect(), g.getrule(), g.empty())
show("dialogs", g.getstring("?", "a"), g.getstring("?", "b"), g.savechanges("?", "?"))
show("file dialogs", g.opendialog("?", "*", "", "in.rle"), g.savedialog("?", "*", "", "out.rle"))

-- Cell arrays
local glider = g.parse "bo$2bo$3o!"
show("parse", glider, g.parse("2o!", 10, 20), g.parse ".AB!")
show("transform", g.transform({ 1, 2 }, 10, 0, 0, -1, 1, 0), g.join({ 1, 2 }, { 3, 4 }), g.evolve(g.parse "3o!", 1))

-- Cells and stepping
g.new "first"
g.putcells(glider, 1, 1, 1, 0, 0, 1, "or")
local hash = g.hash(g.getrect())
g.setbase(2)
g.setstep(10)
g.step()
g.run(4)
show("step", g.getbase(), g.getstep(), g.getgen ",", g.getrect(), g.hash(g.getrect()) == hash)
g.reset()
g.setgen "7"
g.setcell(0, 0, 1)
show("getcell", g.getcell(0, 0), g.getcell(1, 0))
universe "reset"

-- Selection and clipboard
g.select { -1, -1, 9, 9 }
g.shrink()
g.flip(0)
g.rotate(0)
show("selection", g.getselrect())
universe "turned"
g.advance(0, 1)
g.select(g.getrect())
g.copy()
g.cut()
show("getclip", g.getclip())
g.paste(20, 20, "or")
universe "pasted"
g.select { 0, 0, 2, 2 }
g.randfill(100)
g.clear(1)
universe "filled"
g.setclipstr "text"
show("clipboard", g.getclipstr())

-- Files
g.save("saved.mc", "mc")
g.store(glider, "stored.rle")
show("load", g.load "stored.rle", g.getpath():match "saved.mc$", g.getfiles "../shipped/plugins")
g.open "../given/notes.rle"
show("open", g.getname(), g.getinfo():match "The first comment", g.getrect())
g.setdir("download", "..")
show("folders", g.getdir("download"):sub(1, 2), type(g.getdir "temp"))

-- Rule
g.new ""
g.setalgo "HashLife"
show("algorithm", g.getalgo(), g.numalgos() >= 5)
g.setalgo "Generations"
g.setrule "345/2/4:T30,20"
show("rule", g.getrule(), g.numstates(), g.getwidth(), g.getheight())

-- Layers
show("layers", g.addlayer(), g.clone(), g.duplicate(), g.numlayers(), g.maxlayers())
g.setname "last"
g.movelayer(3, 0)
g.setlayer(1)
g.dellayer()
show("layers", g.getlayer(), g.numlayers(), g.getname(0))

-- Without a display
g.fit()
g.fitsel()
g.update()
g.autoupdate(false)
g.check(false)
g.settitle "title"
g.setcolors { 1, 255, 0, 0 }
g.sleep(0)
g.doevent ""
g.setpos("5", "-6")
g.setmag(2)
g.setview(300, 200)
g.setcursor "Move"
g.setoption("showgrid", 1)
g.setcolor("border", 1, 2, 3)
show("view", { g.getpos() }, g.getmag(), { g.getview() }, g.getcursor(), g.getoption "showgrid")
show("colors", { g.getcolor "border" }, #g.getcolors(1), g.visrect { 0, 0, 1, 1 })
show("system", type(g.os()), type(g.millisecs()))
for _, name in ipairs { "overlay", "ovtable", "getevent", "getxy" } do show(name, type(g[name]), (pcall(g[name]))) end
g.note "a note"
g.warn "a warning"
g.error "another"
g.continue ""
g.exit()
print "not reached"
