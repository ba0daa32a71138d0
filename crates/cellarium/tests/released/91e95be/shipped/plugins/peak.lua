-- A detector: the largest population that a pattern has before it settles, and when it has it.
local MOST_GENERATIONS = 20000

return {
  keys = { "peak", "peak_generation" },
  ---@param record table what `classify` has found
  ---@param world cellarium.World the pattern at its start, to run and read
  ---@return table?
  detect = function(record, world)
    if not record.onset or record.onset > MOST_GENERATIONS then return nil end
    local peak, generation = world.population, world.generation
    for _ = 1, record.onset do
      world:step()
      if world.population > peak then peak, generation = world.population, world.generation end
    end
    return { peak = peak, peak_generation = generation }
  end,
}
