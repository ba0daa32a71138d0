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

-- Plots name the place of a mistake in their data.
---@param data table
---@param options? table
---@return function
local function plot(data, options) return function() ca.plot(data, "a.svg", options) end end
fails("series 2: bad key `points`: point 2: number 1", plot { { points = { 1 } }, { points = { 1, { true, 2 } } } })
fails("did you mean `points`?", plot { { name = "a", point = { 1 } } })
fails("either `points` or `values`", plot { { name = "a" } })
fails("point 3 is missing", plot { [0] = 5, 1, 2 })
fails("negative error", plot { { 1, 2, -1 } })
fails("from 1 to 10000 bins", plot { { values = { 1 }, bins = 0 } })
fails("above 0 on a logarithmic axis", plot({ 1 }, { log_y = true, y_limits = { 0, 1 } }))
fails("x_limits must go from a lower number", plot({ 1 }, { x_limits = { 2, 1 } }))
fails("row 2 of the heat map has 1 numbers", function() ca.heatmap({ { 1, 2 }, { 3 } }, "a.png") end)
fails("row 1: column 2: expected a number", function() ca.heatmap({ { 1, "x" } }, "a.png") end)
fails("did you mean `viridis`?", function() ca.heatmap({ { 1 } }, "a.png", { color_map = "virdis" }) end)
