-- What Golly does with a display: the view, settings, messages, dialogs and events.

local g, shared, _, internal = ...

local fail, integer = internal.fail, shared.integer

-- The view and the settings change nothing, but a script gets back what it set.

for name in ("autoupdate check fit fitsel setcolors settitle sleep update"):gmatch "%S+" do
  ---Does nothing.
  g[name] = function() end
end

local view = { x = 0, y = 0, magnification = 0, width = 800, height = 600, cursor = "Draw" }

---@param x string|integer
---@param y string|integer
function g.setpos(x, y) view.x, view.y = shared.unspell(x), shared.unspell(y) end
---@param separator? string put between the thousands
---@return string x
---@return string y
function g.getpos(separator) return shared.spell(view.x, separator), shared.spell(view.y, separator) end
---@param magnification integer anything above 5 counts as 5
function g.setmag(magnification) view.magnification = math.min(integer(magnification, "mag"), 5) end
---@return integer magnification
function g.getmag() return view.magnification end
---@param width integer
---@param height integer
function g.setview(width, height) view.width, view.height = width, height end
---@return integer width
---@return integer height
function g.getview() return view.width, view.height end
---Every rectangle counts as visible.
---@return boolean
function g.visrect() return true end
---@return string
function g.getcursor() return view.cursor end

---@param cursor string
---@return string old
function g.setcursor(cursor)
  cursor, view.cursor = view.cursor, cursor
  return cursor
end

local options = { boldspacing = 10, drawingstate = 1, maxdelay = 2000, mindelay = 250, opacity = 100 }
for name in ([[autofit fullscreen hyperspeed restoreview savexrle showallstates showboldlines
  showbuttons showeditbar showexact showfiles showgrid showhashinfo showicons showlayerbar
  showoverlay showpopulation showprogress showscrollbars showstatusbar showtimeline showtoolbar
  smartscale stacklayers swapcolors switchlayers synccursors syncviews tilelayers]]):gmatch "%S+" do
  options[name] = 0
end

---@param name string
---@return integer
function g.getoption(name) return options[name] or fail(("Golly has no option `%s`"):format(name)) end

---@param name string
---@param value integer
---@return integer old
function g.setoption(name, value)
  local old = g.getoption(name)
  options[name] = integer(value, "the value")
  return old
end

local colors = {}

---Gray, unless the script has set it.
---@param name string
---@return integer red, integer green, integer blue
function g.getcolor(name) return table.unpack(colors[name] or { 128, 128, 128 }) end

---Gives the color that it replaces.
---@param name string
---@param ... integer red, green and blue
---@return integer red, integer green, integer blue
function g.setcolor(name, ...)
  local red, green, blue = g.getcolor(name)
  colors[name] = { ... }
  return red, green, blue
end

---A flat list of state, red, green and blue: dark gray for state 0, and white for the rest.
---@param state? integer every state if it is -1 or absent
---@return integer[]
function g.getcolors(state)
  local list, only = {}, state ~= -1 and state
  for each = only or 0, only or g.numstates() - 1 do
    local shade = each == 0 and 48 or 255
    table.move({ each, shade, shade, shade }, 1, 4, #list + 1, list)
  end
  return list
end

---@return "Linux"|"Mac"|"Windows"
function g.os() return ({ macos = "Mac", windows = "Windows" })[internal.system] or "Linux" end
---The time on a running clock.
---@return number
function g.millisecs() return internal.seconds() * 1000 end

-- Messages ----------------------------------------------------------------------------------------

---Prints a message, unless it is blank.
---@param message any
function g.show(message)
  if tostring(message):find "%S" then print(message) end
end

---Gives a warning, unless it is blank; the script goes on.
---@param message any
function g.error(message)
  if tostring(message):find "%S" then internal.warn(tostring(message)) end
end

g.note, g.warn = g.show, g.error

---Sets an error for the script to fail with when it ends.
---@param message? string ignored if it is empty
function g.continue(message)
  if message and message ~= "" then internal.parting_error = tostring(message) end
end

---Ends the script, as a failure if there is a message.
---@param message? string
function g.exit(message)
  g.continue(message)
  os.exit(0)
end

-- Dialogs take the script's arguments in turn, and then their defaults.

local answered = 0

---@param default string
---@return string
local function answer(default)
  answered = answered + 1
  return arg and arg[answered] or default
end

---@param _ string the prompt
---@param initial? string
---@return string
function g.getstring(_, initial) return answer(initial or "") end
---@return string answer `"no"` by default
function g.savechanges() return answer "no" end

---Stands in for a file dialog, whose title and file types it ignores.
---@param folder? string
---@param name? string
---@return string path empty if there is neither an argument nor a name
local function choose_file(_, _, folder, name)
  return answer(name and name ~= "" and (folder or "") .. name or "")
end

g.opendialog, g.savedialog = choose_file, choose_file

-- Events and the overlay --------------------------------------------------------------------------

---Raises the error of a command that cannot work without a window.
---@param name string
local function needs_display(name)
  fail(("g.%s needs Golly's window; scripts run here without a display"):format(name))
end

for name in ("getevent getxy overlay ovtable"):gmatch "%S+" do
  ---Always fails.
  g[name] = function() needs_display(name) end
end

-- Scripts pass an empty event just to let the user interrupt them.
---@param event string
function g.doevent(event)
  if event ~= "" then needs_display "doevent" end
end
