-- Crashes two gliders in every way, head on and from the side, and sorts the crashes by outcome.
local ca = require "cellarium"
local options = ca.arguments { format = "text" }

-- This glider flies toward the southeast.
local glider = ca.pattern "bo$2bo$3o!"

-- Every 4 generations the two close in by 2 columns, so this covers every lane and timing.
local crashes = {}
for phase = 0, 3 do
  local other = glider:step(phase)
  for x = 24, 25 do
    for lane = -12, 12 do
      crashes[#crashes + 1] = glider + other:rotate(90):shift(x, lane)
      crashes[#crashes + 1] = glider + other:rotate(180):shift(x, x + lane)
    end
  end
end

---What a crash leaves, in words; false if the gliders miss each other.
---@param crash cellarium.Pattern
---@return { outcome: string, lifespan: integer }|false
local function run(crash)
  local record, parts = ca.classify(crash), {}
  if record.onset == 0 then return false end
  for apgcode, count in pairs(record.objects or { [record.apgcode or record.kind] = 1 }) do
    parts[#parts + 1] = count > 1 and count .. " " .. apgcode or apgcode
  end
  table.sort(parts)
  return { outcome = record.kind == "dies" and "nothing" or table.concat(parts, " + "), lifespan = record.onset }
end

local rows, by_outcome = {}, {}
for place, result in ipairs(ca.map(crashes, run)) do
  if result then
    if not by_outcome[result.outcome] then
      result.crashes, result.example = 0, crashes[place]
      by_outcome[result.outcome], rows[#rows + 1] = result, result
    end
    by_outcome[result.outcome].crashes = by_outcome[result.outcome].crashes + 1
  end
end

table.sort(rows, function(a, b)
  if a.crashes ~= b.crashes then return a.crashes > b.crashes end
  return a.outcome < b.outcome
end)
ca.write(rows, { columns = { "crashes", "lifespan", "example", "outcome" }, format = options.format })
