local ca, fails = require "cellarium", require("check").fails
local glider, world = ca.pattern "glider", ca.world { topology = "torus:8x8" }

fails("did you mean `classify`?", function() ca.clasify(glider) end)
fails("did you mean `population`?", function() print(glider.populaton) end)
fails("did you mean `generations`?", function() ca.render(glider, "a.gif", { generation = 9 }) end)
fails("did you mean `topology`?", function() ca.classify(glider, { topolgy = "hex" }) end)
fails("did you mean `hashlife`?", function() ca.world { engine = "hashlif" } end)
fails("did you mean `onset`?", function() ca.write({ { onset = 1 } }, { columns = { "onest" } }) end)
fails("did you mean glider?", function() ca.pattern "glidr" end)
fails("call it with a colon, as in world:step", function() world.step(5) end)
fails("cannot be assigned to", function() world.generation = 5 end)
fails("`dy` to `shift`: expected a whole number, got nil", function() glider:shift(1) end)
fails("`1.5` is not a whole number", function() world:step(1.5) end)
fails("cannot run backward", function() world:step(-1) end)
fails("may have lost digits", function() world:step(2 ^ 100) end)
fails("expected a multiple of 90, got 45", function() glider:rotate(45) end)
fails("outside the 8 by 8 grid", function() world:set(9, 0) end)
fails("state 2 does not exist in B3/S23", function() world:set(0, 0, 2) end)
fails("entry 2 of the cells", function() ca.pattern { { 0, 0 }, { 1 } } end)
fails("for the cell (0, 0), got \"x\"", function() ca.draw(1, 1, function() return "x" end) end)
fails("option `soups`: expected a whole number", function() ca.census { soups = "many" } end)
fails("`options` to `pattern`: expected a table", function() ca.pattern("glider", "Seeds") end)
fails("each option needs a name", function() ca.classify(glider, { 100 }) end)
fails("cannot write", function() glider:save "no/such/folder.rle" end)
fails("too large", function() glider:shift(ca.integer "2^1000" ^ 9, 0) end)

local loop = {}
loop.itself = loop
fails("holds itself", function() ca.write(loop) end)
