-- mirror.lua
local function reflect(position, length)
  position = position % (2 * length)
  return position < length and position or 2 * length - 1 - position
end

return {
  width = 32,
  height = 32,
  glue = function(x, y, width, height) return reflect(x, width), reflect(y, height) end,
}
