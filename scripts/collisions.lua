-- Crashes two spaceships in every way, head on and from the side, and sorts the crashes by outcome.
--
--   cellarium script collisions                    two gliders
--   cellarium script collisions -- --ship lwss     two of any PATTERN that is a spaceship
--   cellarium script collisions -r B368/S245       where no glider flies, the commonest ship in soups
local ca = require "cellarium"
local options = ca.arguments { ship = "", soups = 2000, format = "text" }

---The spaceship that soups of the rule leave most often. It takes more soups only while ships are few.
---@param rule cellarium.Rule
---@return cellarium.Pattern
local function commonest_ship(rule)
  local soups = 0
  local best
  repeat
    soups, best = math.min(math.max(5 * soups, 80), options.soups), nil
    for _, object in ipairs(ca.census { rule = rule, soups = soups, max_generations = 1000, max_population = 1000 }) do
      best = best or object.apgcode:find "^xq" and object
    end
  until soups == options.soups or best and best.count >= 20
  ca.need(best, ("%d soups of %s left no spaceship; give one with --ship, or try more --soups"):format(soups, rule))
  io.stderr:write(("the commonest spaceship in %d soups of %s is %s\n"):format(soups, rule, best.apgcode))
  return best.pattern
end

---The period of a pattern that is a spaceship from its first generation on; otherwise nil.
---@param pattern cellarium.Pattern
---@return integer?
local function ship_period(pattern)
  local record = ca.classify(pattern, { statistics = false })
  return record.kind == "spaceship" and record.onset == 0 and record.period or nil
end

ca.need(options.soups >= 1, "--soups must be 1 or more")
ca.need(options.ship == "" or ca.universe.population == 0, "give the ship with --ship or --pattern, not both")
local given = options.ship ~= "" and ca.pattern(options.ship) or ca.universe.population > 0 and ca.universe:pattern()
local rule = ca.rule(given or ca.universe)
ca.need(not rule.width and not rule.height, "the ships need the infinite plane; leave the grid out")

local glider = ca.pattern("bo$2bo$3o!", { rule = rule })
local ship = (given or ship_period(glider) and glider or commonest_ship(rule)):at_origin()
local period = ship_period(ship)
ca.need(period, ("the pattern is no spaceship in %s"):format(rule))

-- Over a background that strobes, only even phases can be put beside the ship.
local phases, reach = {}, 0
for phase = 0, period - 1, rule:explain().background == "strobing" and 2 or 1 do
  local now = ship:step(phase)
  phases[#phases + 1] = now
  reach = math.max(reach, -now.x, -now.y, now.x + now.width, now.y + now.height)
end
-- Ships that start this far apart do not touch, and those that pass this far apart miss.
local distance = 4 * (reach + 2 * rule.range)

---@alias Course { degrees: integer, is_mirrored: boolean, dx: integer, dy: integer }

---A pattern as it is turned for a course.
---@param pattern cellarium.Pattern
---@param course Course
---@return cellarium.Pattern
local function turned(pattern, course)
  return (course.is_mirrored and pattern:flip "x" or pattern):rotate(course.degrees)
end

local angle, is_own_mirror_image = rule.lattice == "hex" and 60 or 90, false
for degrees = 0, 359, angle do
  local image = turned(ship, { degrees = degrees, is_mirrored = true }):at_origin()
  for _, phase in ipairs(phases) do is_own_mirror_image = is_own_mirror_image or image == phase:at_origin() end
end

---The courses of the second ship, each with how far the first closes in on it in one period.
---@type Course[]
local courses, longest, later = {}, 0, ship:step(period)
for _, is_mirrored in ipairs(is_own_mirror_image and { false } or { false, true }) do
  local is_covered = {}
  for degrees = 0, 359, angle do
    local course = { degrees = degrees, is_mirrored = is_mirrored }
    local before, after = turned(ship, course), turned(later, course)
    course.dx, course.dy = later.x - (after.x - before.x), later.y - (after.y - before.y)
    if not is_covered[degrees] and (course.dx ~= 0 or course.dy ~= 0) and before:step(period) == after then
      -- The opposite turn gives the same crashes, with the ships swapped.
      is_covered[360 - degrees] = not is_mirrored
      courses[#courses + 1] = course
      longest = math.max(longest, math.abs(course.dx), math.abs(course.dy))
    end
  end
end
ca.need(#courses > 0, ("in %s the ship does not fly when it is turned, so two cannot meet"):format(rule))

---Where the second ship starts; nil if `delay` is a whole period's worth, which would repeat a crash.
---@param course Course
---@param delay integer how many cells farther off than `distance` it is
---@param lane integer how many cells to the side
---@return integer? x, integer? y
local function start(course, delay, lane)
  local is_steep = math.abs(course.dy) > math.abs(course.dx)
  local major, minor = is_steep and course.dy or course.dx, is_steep and course.dx or course.dy
  if delay >= math.abs(major) then return nil end
  local along = (distance + delay) * (major > 0 and 1 or -1)
  local across = along * minor // major + lane
  return is_steep and across or along, is_steep and along or across
end

local crashes = {}
for _, phase in ipairs(phases) do
  for delay = 0, longest - 1 do
    for lane = -distance, distance do
      for _, course in ipairs(courses) do
        local x, y = start(course, delay, lane)
        if x then crashes[#crashes + 1] = ship + turned(phase, course):shift(x, y) end
      end
    end
  end
end

---What a crash leaves, in words; false if the ships miss each other.
---@param crash cellarium.Pattern
---@return { outcome: string, lifespan?: integer }|false
local function run(crash)
  local record, parts = ca.classify(crash), {}
  if record.onset == 0 then return false end
  for apgcode, count in pairs(record.objects or { [record.apgcode or record.kind] = 1 }) do
    parts[#parts + 1] = count > 1 and count .. " " .. apgcode or apgcode
  end
  table.sort(parts)
  local outcome = record.kind == "dies" and "nothing" or table.concat(parts, " + ")
  -- The objects of a gun or a puffer are what it goes on making.
  if record.objects and (record.kind == "gun" or record.kind == "puffer") then
    outcome = record.kind .. " of " .. outcome
  end
  return { outcome = outcome, lifespan = record.onset }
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
