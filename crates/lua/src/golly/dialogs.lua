-- How Golly's scripts deal with their user: messages, dialogs and events.

local g, shared, _, internal = ...

local fail = internal.fail

---@return "Linux"|"Mac"|"Windows"
function g.os() return ({ macos = "Mac", windows = "Windows" })[internal.system] or "Linux" end
---The time on a running clock.
---@return number
function g.millisecs() return internal.seconds() * 1000 end

---Does not wait, since nobody is watching.
function g.sleep() end
---Shows no page.
function g.help() end
---Plays nothing.
---@return integer support 0, as in a Golly that was built without sound
function g.sound() return 0 end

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
---@param message? string if it is empty, there is no error after all
function g.continue(message)
  if message then internal.parting_error = message ~= "" and tostring(message) or nil end
end

---Ends the script, as a failure if there is a message.
---@param message? string
function g.exit(message)
  if message ~= "" then g.continue(message) end
  os.exit(0)
end

-- Dialogs -----------------------------------------------------------------------------------------

local answered = 0

---The script's next argument, if it has one.
---@return string?
local function answer()
  answered = answered + 1
  return arg and arg[answered]
end

---@param _ string the prompt
---@param initial? string the answer if the script has no more arguments
---@return string
function g.getstring(_, initial) return answer() or shared.text(initial or "", "the initial text") end

---The button that the next argument names, in either case; by default the second.
---@param labels string[]
---@return string label
local function press(labels)
  local given = answer() or labels[2]
  for _, label in ipairs(labels) do
    if label:lower() == given:lower() then return label end
  end
  fail(("the answer must be one of %s, not %s"):format(table.concat(labels, ", "), given))
end

---@return "yes"|"no"|"cancel"
function g.savechanges() return press { "yes", "no", "cancel" } end

---Stands in for a question, whose two texts it ignores.
---@param yes? string the label of the first button
---@param no? string the label of the second
---@param cancel? string the label of the third, which is left out if this is empty
---@return string label
function g.query(_, _, yes, no, cancel)
  local labels = { shared.text(yes or "Yes", "a label"), shared.text(no or "No", "a label") }
  if cancel ~= "" then labels[3] = shared.text(cancel or "Cancel", "a label") end
  return press(labels)
end

---Stands in for a file dialog, whose title it ignores.
---@param types? string `"dir"` to choose a folder
---@param folder? string the folder of the default file
---@param name? string the default file
---@return string path empty if there is neither an argument nor a default
local function choose_file(_, types, folder, name)
  local given = answer()
  if given == "" or not given and (name or "") == "" then return "" end
  local path = given and internal.absolute(".", given) or (folder or "") .. name
  return types == "dir" and shared.folder(path) or path
end

g.opendialog, g.savedialog = choose_file, choose_file

-- Events and the overlay --------------------------------------------------------------------------

---Raises the error of a command that cannot work without a window.
---@param name string
local function needs_display(name)
  fail(("g.%s needs Golly's window; scripts run here without a display"):format(name))
end

for name in ("getxy overlay ovtable"):gmatch "%S+" do
  ---Always fails.
  g[name] = function() needs_display(name) end
end

-- No event would ever come, so a script that waits for one must fail rather than hang.
---@param wanted? boolean false to give events back to Golly
---@return string event always empty
function g.getevent(wanted) return wanted == false and "" or needs_display "getevent" end

-- Scripts pass an empty event just to let the user interrupt them.
---@param event string
function g.doevent(event)
  if event ~= "" then needs_display "doevent" end
end
