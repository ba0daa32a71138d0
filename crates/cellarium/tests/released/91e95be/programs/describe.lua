-- Prints all that is read from each PATTERN, and its cells 5 generations later.
local ca = require "cellarium"

for _, source in ipairs(arg) do
  local pattern = ca.pattern(source)
  ca.write({
    source = source, rule = pattern.rule, generation = pattern.generation, x = pattern.x, y = pattern.y,
    name = pattern.name, comments = table.concat(pattern.comments, "|"),
    cells = tostring(pattern), later = tostring(pattern:step(5)),
  }, { format = "json", columns = { "source", "rule", "generation", "x", "y", "name", "comments", "cells", "later" } })
end
