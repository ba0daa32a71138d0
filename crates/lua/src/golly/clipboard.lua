-- Golly's clipboard, which is the script's own.

local g, shared, ca, internal = ...

---A pattern on the clipboard.
---@class golly.Clip
---@field cells cellarium.Pattern counted from the clip's top-left corner
---@field width integer with any empty margins
---@field height integer

local text = ""
---@type golly.Clip? what the text holds, once that is known
local clip

---@return string
function g.getclipstr() return text end
---@param new string
function g.setclipstr(new) text, clip = tostring(new), nil end

---One run of RLE.
---@param count integer
---@param letter string
---@return string
local function run(count, letter) return count == 0 and "" or count == 1 and letter or count .. letter end

---The runs of a pattern, counted from the origin. Those of an RLE file begin at the cells' bounds.
---@param cells cellarium.Pattern
---@return string
local function runs_from_origin(cells)
  if cells.population == 0 then return "!" end
  local dead, indent = g.numstates() > 2 and "." or "b", cells.x
  ---@param row string with the `$` or `!` at its end
  ---@return string
  local function indented(row)
    local count, rest = row:match("^(%d*)[" .. dead .. "](.*)")
    return run(indent + (count and (tonumber(count) or 1) or 0), dead) .. (rest or row)
  end
  local runs = cells:rle():match("%f[^\n\0]x = [^\n]*\n([^!]*!)"):gsub("\n", "")
  return run(cells.y, "$") .. runs:gsub("[^$!]*[$!]", indented)
end

---Puts the selected cells on the clipboard, as RLE.
function g.copy()
  local x, y, width, height = shared.selection()
  local cells = ca.universe:pattern():crop(x, y, width, height):shift(-x, -y)
  text = ("x = %d, y = %d, rule = %s\n%s\n"):format(width, height, g.getrule(), runs_from_origin(cells))
  clip = { cells = cells, width = width, height = height }
end

---Copies the selected cells, and then clears them.
function g.cut()
  g.copy()
  g.clear(0)
end

---The pattern in a text of any format: under its own rule if that will do, or else the layer's.
---@param source string
---@return cellarium.Pattern
local function read(source)
  -- Without one of these marks, a text would be taken for the name of a file.
  if not source:find "[$!\n]" then source = source .. "\n" end
  local is_read, outcome = pcall(ca.pattern, source, { topology = "infinite" })
  return is_read and outcome or ca.pattern(source, { rule = ca.universe, topology = "infinite" })
end

---The size that a text states, with margins that its cells do not show; nil if it states none.
---@param source string
---@return integer? width
---@return integer? height
---@return integer? header where the line of an RLE header begins
local function stated_size(source)
  local header, width, height = source:match "%f[^\r\n\0]()[ \t]*[xX] *= *(%d+)[%s,]*[yY] *= *(%d+)"
  if header then return tonumber(width), tonumber(height), header end
  if source:find "[^.*Oo\r\n]" then return nil end
  width, height = 0, 0
  for row in source:match("^%s*(.*)"):gsub("\r\n?", "\n"):gsub("[^\n]$", "%0\n"):gmatch "([^\n]*)\n" do
    width, height = math.max(width, #row), height + 1
  end
  return width, height
end

---What the clipboard holds. Fails if that is no pattern.
---@return golly.Clip
local function current_clip()
  if clip then return clip end
  if not text:find "%S" then internal.fail "the clipboard holds no pattern" end
  local width, height, header = stated_size(text)
  -- The last position before a header is the one that counts, and a clip has none of its own.
  local cells = read(header and text:sub(1, header - 1) .. "#CXRLE Pos=0,0\n" .. text:sub(header) or text)
  if not width then cells, width, height = cells:at_origin(), 0, 0 end
  if cells.population > 0 then
    width, height = math.max(width, cells.x + cells.width), math.max(height, cells.y + cells.height)
  end
  clip = { cells = cells, width = math.max(width, 1), height = math.max(height, 1) }
  return clip
end

---The clipboard's pattern. Its size includes any empty margins.
---@return integer width
---@return integer height
---@return golly.Cells cells with states if the pattern's own rule has more than two
function g.getclip()
  local now = current_clip()
  return now.width, now.height, shared.as_array(now.cells)
end

---Whether a rectangle is clear of the bounds of the universe's cells.
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return boolean
local function is_apart(x, y, width, height)
  local world = ca.universe
  return g.empty() or x >= world.x + world.width or x + width <= world.x
    or y >= world.y + world.height or y + height <= world.y
end

---Puts the clipboard's pattern into the universe, with its top-left corner at (x, y). The rule
---stays, and cells beyond the grid's edge are left out.
---@param x integer
---@param y integer
---@param mode string `"and"`, `"copy"`, `"or"` or `"xor"`, in either case
function g.paste(x, y, mode)
  x, y = shared.position(x, y)
  mode = shared.one_of(tostring(mode):lower(), "the mode", { "and", "copy", "or", "xor" })
  local now, rule = current_clip(), ca.rule(ca.universe)
  local cells = shared.crop_to_grid(now.cells:shift(x, y), rule)
  if mode == "copy" or mode == "and" then
    local whole = ca.universe:pattern()
    local cleared = whole:crop(x, y, now.width, now.height)
    shared.replace(whole - (mode == "and" and cleared - cells or cleared))
  end
  if mode == "and" or mode == "xor" and not is_apart(x, y, now.width, now.height) then
    shared.put(cells:cells(), mode, true)
  else
    ca.universe:paste(shared.reduce_states(cells, rule))
  end
end
