-- What Golly does with a display: the view, settings, messages, dialogs and events.

local g, shared, _, internal = ...

local fail, integer = internal.fail, shared.integer

-- The view and the settings change nothing, but a script gets back what it set.

for name in ("autoupdate check fit fitsel setcolors settitle sleep update"):gmatch "%S+" do
  g[name] = function() end
end

local view = { x = 0, y = 0, magnification = 0, width = 800, height = 600, cursor = "Draw" }

function g.setpos(x, y) view.x, view.y = shared.unspell(x), shared.unspell(y) end
function g.getpos(separator) return shared.spell(view.x, separator), shared.spell(view.y, separator) end
function g.setmag(magnification) view.magnification = math.min(integer(magnification, "mag"), 5) end
function g.getmag() return view.magnification end
function g.setview(width, height) view.width, view.height = width, height end
function g.getview() return view.width, view.height end
function g.visrect() return true end
function g.getcursor() return view.cursor end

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

function g.getoption(name) return options[name] or fail(("Golly has no option `%s`"):format(name)) end

function g.setoption(name, value)
  local old = g.getoption(name)
  options[name] = integer(value, "the value")
  return old
end

local colors = {}

function g.getcolor(name) return table.unpack(colors[name] or { 128, 128, 128 }) end

function g.setcolor(name, ...)
  local red, green, blue = g.getcolor(name)
  colors[name] = { ... }
  return red, green, blue
end

function g.getcolors(state)
  local list, only = {}, state ~= -1 and state
  for each = only or 0, only or g.numstates() - 1 do
    local shade = each == 0 and 48 or 255
    table.move({ each, shade, shade, shade }, 1, 4, #list + 1, list)
  end
  return list
end

function g.os() return ({ macos = "Mac", windows = "Windows" })[internal.system] or "Linux" end
function g.millisecs() return internal.seconds() * 1000 end

-- Messages ----------------------------------------------------------------------------------------

function g.show(message)
  if tostring(message):find "%S" then print(message) end
end

function g.error(message)
  if tostring(message):find "%S" then internal.warn(tostring(message)) end
end

g.note, g.warn = g.show, g.error

function g.continue(message)
  if message and message ~= "" then internal.parting_error = tostring(message) end
end

function g.exit(message)
  g.continue(message)
  os.exit(0)
end

-- Dialogs take the script's arguments in turn, and then their defaults.

local answered = 0

local function answer(default)
  answered = answered + 1
  return arg and arg[answered] or default
end

function g.getstring(_, initial) return answer(initial or "") end
function g.savechanges() return answer "no" end

local function choose_file(_, _, folder, name)
  return answer(name and name ~= "" and (folder or "") .. name or "")
end

g.opendialog, g.savedialog = choose_file, choose_file

-- Events and the overlay --------------------------------------------------------------------------

local function needs_display(name)
  fail(("g.%s needs Golly's window; scripts run here without a display"):format(name))
end

for name in ("getevent getxy overlay ovtable"):gmatch "%S+" do
  g[name] = function() needs_display(name) end
end

-- Scripts pass an empty event just to let the user interrupt them.
function g.doevent(event)
  if event ~= "" then needs_display "doevent" end
end
