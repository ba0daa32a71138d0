-- Golly's view and options. Few of them change anything, but a script gets back what it set.

local g, shared, _, internal = ...

local fail, integer, clamp = internal.fail, shared.integer, shared.clamp

for name in ("autoupdate check fit settitle update"):gmatch "%S+" do
  ---Does nothing.
  g[name] = function() end
end

-- The view ----------------------------------------------------------------------------------------

local MAX_MAGNIFICATION = 5
local CURSORS = { "Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out" }

local window = { width = 800, height = 600, cursor = CURSORS[1] }

---@return table<string, integer>
local function view() return shared.layer().view end

---@param x string|integer
---@param y string|integer
function g.setpos(x, y)
  x, y = shared.unspell(x), shared.unspell(y)
  shared.check_cell(x, y)
  view().x, view().y = x, y
end

---@param separator? string put between the thousands
---@return string x
---@return string y
function g.getpos(separator) return shared.spell(view().x, separator), shared.spell(view().y, separator) end
---@param magnification integer anything above `MAX_MAGNIFICATION` counts as that
function g.setmag(magnification) view().magnification = math.min(integer(magnification, "mag"), MAX_MAGNIFICATION) end
---@return integer magnification
function g.getmag() return view().magnification end
---The number of screen pixels for each pixel of the window.
---@return number
function g.getscale() return 1.0 end
---There is no view to move. Unlike Golly's, it needs no selection.
function g.fitsel() end

---@param width integer
---@param height integer
function g.setview(width, height)
  window.width, window.height = math.max(integer(width, "the width"), 0), math.max(integer(height, "the height"), 0)
end

---@param index? integer a layer's, from 0, or -1 for the window. All have the same size
---@return integer width
---@return integer height
function g.getview(index)
  if index ~= -1 then g.getname(index) end
  return window.width, window.height
end

---Every rectangle on the grid counts as visible.
---@param area golly.Rectangle
---@return boolean
function g.visrect(area) return shared.area(area) ~= nil or fail "the rectangle is empty" end

---@return string
function g.getcursor() return window.cursor end

---@param cursor string one of `CURSORS`
---@return string old
function g.setcursor(cursor)
  cursor, window.cursor = window.cursor, shared.one_of(cursor, "the cursor", CURSORS)
  return cursor
end

-- Options -----------------------------------------------------------------------------------------

-- They start out as in a Golly that has just been installed.
local options = { boldspacing = 10, drawingstate = 1, maxdelay = 2000, mindelay = 250, opacity = 50, showbuttons = 1 }
for name in ([[restoreview savexrle showboldlines showcellborders showeditbar showfiles showgrid
  showpopulation showprogress showscrollbars showstatusbar showtoolbar synccursors]]):gmatch "%S+" do
  options[name] = 1
end
for name in ([[autofit fullscreen hyperspeed showallstates showexact showhashinfo showicons
  showlayerbar showoverlay showscripts showtimeline smartscale stacklayers swapcolors switchlayers
  syncviews tilelayers]]):gmatch "%S+" do
  options[name] = 0
end

-- The range of each option that is not just on or off.
local RANGES = {
  boldspacing = { 2, 1000 }, drawingstate = { 0, 255 }, maxdelay = { 0, 5000 }, mindelay = { 0, 5000 },
  opacity = { 1, 100 }, showbuttons = { 0, 4 }, showscripts = { 0, 0 },
}
local OF_EACH_LAYER = { autofit = true, drawingstate = true, hyperspeed = true, showhashinfo = true }
local OLD_NAMES = { showpatterns = "showfiles" }

---@param name string
---@return integer
function g.getoption(name)
  if name == "hashing" then return g.getalgo() == "HashLife" and 1 or 0 end
  local value = OF_EACH_LAYER[name] and view()[name] or options[OLD_NAMES[name] or name]
  if not value then fail(("Golly has no option `%s`"):format(name)) end
  return name == "drawingstate" and math.min(value, g.numstates() - 1) or value
end

---@param name string
---@param value integer it is kept within the option's range
---@return integer old
function g.setoption(name, value)
  local old, range = g.getoption(name), RANGES[name]
  value = integer(value, "the value")
  value = range and clamp(value, range[1], range[2]) or value == 0 and 0 or 1
  if name == "drawingstate" then value = math.min(value, g.numstates() - 1) end
  if name ~= "hashing" then
    local owner = OF_EACH_LAYER[name] and view() or options
    owner[OLD_NAMES[name] or name] = value
  elseif value ~= old then
    g.setalgo(value == 1 and "HashLife" or "QuickLife")
  end
  return old
end
