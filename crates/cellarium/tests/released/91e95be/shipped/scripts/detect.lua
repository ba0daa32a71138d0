-- Finds still lifes, oscillators and spaceships in plain Lua, and checks itself against `classify`.
--
--   cellarium script detect            every built-in pattern
--   cellarium script detect pulsar     any one PATTERN
local ca = require "cellarium"
local options = ca.arguments { "", generations = 200, format = "text" }

---What a pattern is, if it comes back as it was within so many generations.
---@param start cellarium.Pattern
---@param generations integer
---@return { kind: string, period: integer, dx: integer, dy: integer }?
local function detect(start, generations)
  local x, y = start:bounds()
  -- On a finite grid a pattern has to come back to the same place.
  local may_move = not ca.rule(start).width or not ca.rule(start).height
  local now = start
  for period = 1, generations do
    now = now:step()
    if now.population == 0 then return nil end
    local dx, dy = now.x - x, now.y - y
    if now == start then
      return { kind = period == 1 and "still_life" or "oscillator", period = period, dx = 0, dy = 0 }
    elseif may_move and now == start:shift(dx, dy) then
      return { kind = "spaceship", period = period, dx = dx, dy = dy }
    end
  end
end

local rows, disagreements = {}, 0
for _, listed in ipairs(options[1] == "" and ca.list "patterns" or { { name = options[1] } }) do
  local pattern = ca.pattern(listed.name)
  local ours = detect(pattern, options.generations) or {}
  local native = ca.classify(pattern, { generations = 4 * options.generations })
  local repeats = native.kind == "still_life" or native.kind == "oscillator" or native.kind == "spaceship"
  if not (repeats and native.onset == 0 and native.period <= options.generations) then native = {} end
  ours.name = listed.name
  ours.agrees = ours.kind == native.kind and ours.period == native.period
    and (ours.dx or 0) == (native.dx or 0) and (ours.dy or 0) == (native.dy or 0)
  disagreements = disagreements + (ours.agrees and 0 or 1)
  rows[#rows + 1] = ours
end

ca.write(rows, { columns = { "name", "kind", "period", "dx", "dy", "agrees" }, format = options.format })
os.exit(disagreements == 0)
