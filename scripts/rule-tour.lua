-- Says what one pattern does in every rule that is one transition away from its own.
--
--   cellarium script rule-tour r-pentomino     any PATTERN; by default the glider
local ca = require "cellarium"
local options = ca.arguments { "", generations = 2000, format = "text" }

ca.need(options.generations >= 0, "--generations must be 0 or more")
ca.need(options[1] == "" or ca.universe.population == 0, "give one pattern, with or without --pattern")
local pattern = ca.universe.population > 0 and ca.universe:pattern()
  or ca.pattern(options[1] ~= "" and options[1] or "glider")
local has_neighbors, rules = pcall(function() return ca.rule(pattern):neighbors() end)
ca.need(has_neighbors, ("%s has no neighbors to visit; use a Life-like, isotropic or Generations rule"):format(
  pattern.rule))
table.insert(rules, 1, ca.rule(pattern))

local rows = ca.map(rules, function(rule)
  return ca.classify(pattern, { rule = rule, generations = options.generations })
end)
ca.write(rows, { columns = { "rule", "kind", "onset", "period", "speed", "apgcode" }, format = options.format })
