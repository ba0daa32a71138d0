-- sparse.lua
return {
  keys = { "fill", "is_quick" },
  detect = function(record, world)
    return {
      fill = #world:cells() / (world.width * world.height),
      is_quick = record.speed == "c/2",
    }
  end,
}
