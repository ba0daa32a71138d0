-- row.lua
local g = golly()
local count = tonumber(g.getstring("How many copies?", "3"))
local cells, area = g.getcells(g.getrect()), g.getrect()
for copy = 1, count - 1 do g.putcells(cells, copy * (area[3] + 2), 0) end
g.show("population " .. g.getpop())
