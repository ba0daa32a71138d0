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
  local rule, now, x, y = ca.rule(start), start, start:bounds()
  if not x then return nil end
  -- Over a background that strobes, the same cells mean the same only after an even number of steps.
  local stride = rule:explain().background == "strobing" and 2 or 1
  for period = stride, generations, stride do
    now = now:step(stride)
    if now.population == 0 then return nil end
    -- Along a finite side of a grid, a pattern has to come back to the same place.
    local dx, dy = rule.width and 0 or now.x - x, rule.height and 0 or now.y - y
    if now == start then
      return { kind = period == 1 and "still_life" or "oscillator", period = period, dx = 0, dy = 0 }
    elseif now == start:shift(dx, dy) then
      return { kind = "spaceship", period = period, dx = dx, dy = dy }
    end
  end
end

ca.need(options.generations >= 1, "--generations must be 1 or more")
ca.need(options[1] == "" or ca.universe.population == 0, "give one pattern, with or without --pattern")

local subjects = {}
if options[1] ~= "" then
  subjects[1] = { name = options[1], pattern = ca.pattern(options[1]) }
elseif ca.universe.population > 0 then
  subjects[1] = { name = "pattern", pattern = ca.universe:pattern() }
else
  for _, listed in ipairs(ca.list "patterns") do
    local fits, pattern = pcall(ca.pattern, listed.name)
    if fits then
      subjects[#subjects + 1] = { name = listed.name, pattern = pattern }
    else
      io.stderr:write(("%s is left out, since it does not fit %s\n"):format(listed.name, ca.universe.rule))
    end
  end
end

local rows, disagreements = {}, 0
for _, subject in ipairs(subjects) do
  local pattern = subject.pattern
  local ours = detect(pattern, options.generations) or {}
  local native = ca.classify(pattern, { generations = 4 * options.generations })
  local repeats = native.kind == "still_life" or native.kind == "oscillator" or native.kind == "spaceship"
  if not (repeats and native.onset == 0 and native.period <= options.generations) then native = {} end
  ours.name = subject.name
  ours.agrees = ours.kind == native.kind and ours.period == native.period
    and (ours.dx or 0) == (native.dx or 0) and (ours.dy or 0) == (native.dy or 0)
  disagreements = disagreements + (ours.agrees and 0 or 1)
  rows[#rows + 1] = ours
end

ca.write(rows, { columns = { "name", "kind", "period", "dx", "dy", "agrees" }, format = options.format })
os.exit(disagreements == 0)
