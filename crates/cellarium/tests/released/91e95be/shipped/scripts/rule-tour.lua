-- Says what one pattern does in every rule that is one transition away from its own.
--
--   cellarium script rule-tour r-pentomino
local ca = require "cellarium"
local options = ca.arguments { "glider", generations = 2000, format = "text" }

local pattern = ca.universe.population > 0 and ca.universe:pattern() or ca.pattern(options[1])
local rules = ca.rule(pattern):neighbors()
table.insert(rules, 1, ca.rule(pattern))

local rows = ca.map(rules, function(rule)
  return ca.classify(pattern, { rule = rule, generations = options.generations })
end)
ca.write(rows, { columns = { "rule", "kind", "onset", "period", "speed", "apgcode" }, format = options.format })
