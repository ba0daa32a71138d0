-- Hunts for methuselahs: small random patterns that take longest to settle.
--
--   cellarium script methuselahs -- --soups 5000 --size 6 --best champion.rle
local ca = require "cellarium"
local options = ca.arguments { soups = 500, size = 5, seed = "hunt", top = 10, best = "", format = "text" }

local rule = ca.rule(ca.universe)
ca.need(options.soups >= 0 and options.top >= 0, "--soups and --top must be 0 or more")
ca.need(options.size >= 1, "--size must be 1 or more")
ca.need(options.size <= math.min(rule.width or math.huge, rule.height or math.huge), "--size must fit the grid")

---How long a soup lives; false if it is not seen to settle.
---@param number integer
---@return { soup: integer, cells: integer, lifespan: integer, pattern: cellarium.Pattern }|false
local function try(number)
  local soup = ca.soup { rule = rule, size = options.size, seed = options.seed .. number }
  local record = ca.classify(soup)
  if not record.onset or record.kind == "gun" or record.kind == "puffer" then return false end
  return { soup = number, cells = soup.population, lifespan = record.onset, pattern = soup }
end

local finds = {}
for _, find in ipairs(ca.map(options.soups, try)) do finds[#finds + 1] = find or nil end
if #finds < options.soups then
  ca.need(#finds > 0, ("none of %d soups of %s was seen to settle"):format(options.soups, rule))
  io.stderr:write(("%d of %d soups were not seen to settle\n"):format(options.soups - #finds, options.soups))
end

table.sort(finds, function(a, b)
  if a.lifespan ~= b.lifespan then return a.lifespan > b.lifespan end
  return a.soup < b.soup
end)

local top = table.move(finds, 1, math.min(options.top, #finds), 1, {})
ca.write(top, { columns = { "lifespan", "cells", "soup", "pattern" }, format = options.format })
if options.best ~= "" and top[1] then top[1].pattern:save(options.best) end
