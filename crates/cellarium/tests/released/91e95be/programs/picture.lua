-- Prints the format of each picture file and, unless the first argument is `any-size`, its size.
local has_size = arg[1] ~= "any-size"

for place = has_size and 1 or 2, #arg do
  local bytes = assert(io.open(arg[place], "rb")):read "a"
  local format, width, height
  if bytes:find "^GIF89a" then
    format, width, height = "GIF", string.unpack("<I2I2", bytes, 7)
  elseif bytes:find "^\x89PNG" then
    format, width, height = bytes:find "acTL" and "APNG" or "PNG", string.unpack(">I4I4", bytes, 17)
  else
    local tag = assert(bytes:match "<svg[^>]*>")
    format, width, height = "SVG", tag:match ' width="(%d+)', tag:match ' height="(%d+)'
  end
  print(has_size and ("%s %dx%d"):format(format, width, height) or format)
end
