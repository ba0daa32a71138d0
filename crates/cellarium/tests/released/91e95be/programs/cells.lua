-- Prints the rule, generation, position and cells of each PATTERN.
local ca = require "cellarium"

for _, source in ipairs(arg) do
  local pattern = ca.pattern(source)
  print(("%s %s %s,%s %s"):format(pattern.rule, pattern.generation, pattern.x, pattern.y, pattern))
end
