-- Hunts for methuselahs: small random patterns that take longest to settle.
--
--   cellarium script methuselahs -- --soups 5000 --size 6 --best champion.rle
local ca = require "cellarium"
local options = ca.arguments { soups = 500, size = 5, seed = "hunt", top = 10, best = "", format = "text" }

---How long a soup lives; 0 if it never settles.
---@param number integer
---@return { soup: integer, cells: integer, lifespan: integer, pattern: cellarium.Pattern }
local function try(number)
  local soup = ca.soup { size = options.size, seed = options.seed .. number }
  local record = ca.classify(soup)
  local settles = record.kind ~= "gun" and record.kind ~= "puffer"
  return { soup = number, cells = soup.population, lifespan = settles and record.onset or 0, pattern = soup }
end

local finds = ca.map(options.soups, try)
table.sort(finds, function(a, b)
  if a.lifespan ~= b.lifespan then return a.lifespan > b.lifespan end
  return a.soup < b.soup
end)

local top = table.move(finds, 1, options.top, 1, {})
ca.write(top, { columns = { "lifespan", "cells", "soup", "pattern" }, format = options.format })
if options.best ~= "" and top[1] then top[1].pattern:save(options.best) end
