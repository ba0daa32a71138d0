-- The parts of a script's environment that are easier to write in Lua than in Rust.

local ca, internal = ...

package.loaded.cellarium = ca
internal.script = { folder = ".", header = "" }

-- Errors ------------------------------------------------------------------------------------------

-- Whatever catches an error must let Ctrl-C and `os.exit` through.
---@param ok boolean
---@param ... any the results, or the error
---@return boolean ok
---@return any ...
local function explained(ok, ...)
  if ok then return ok, ... end
  return ok, internal.explain((...))
end

local raw_pcall, raw_xpcall, raw_resume = pcall, xpcall, coroutine.resume

---@param ... any a function and its arguments
---@return boolean ok
---@return any ...
function pcall(...) return explained(raw_pcall(...)) end

---@param ... any a coroutine and the values to give it
---@return boolean ok
---@return any ...
function coroutine.resume(...) return explained(raw_resume(...)) end

---@param body function
---@param handler fun(message: any): any
---@param ... any the arguments of `body`
---@return boolean ok
---@return any ...
function xpcall(body, handler, ...)
  ---Calls `handler`, unless the error is one that must get through.
  ---@param problem any
  ---@return any
  local function handle(problem)
    local goes_on, message = raw_pcall(internal.explain, problem)
    if goes_on then return handler(message) end
    return problem
  end
  return explained(raw_xpcall(body, handle, ...))
end

---Ends the script rather than the process.
---@param status? integer|boolean success by default
function os.exit(status)
  internal.exit((status == nil or status == true) and 0 or status == false and 1 or status % 256)
end

---Ends the script with status 1 and a message for its user, unless a condition holds.
---@param holds any
---@param message string
function ca.need(holds, message)
  if holds then return end
  io.stderr:write("error: ", message, "\n")
  os.exit(1)
end

print = internal.print

local random = math.random

-- A rule's function is asked once about each case, so a draw in it would be frozen into the rule.
---@param ... integer the limits, if any
---@return number
function math.random(...)
  if internal.is_defining_rule then
    internal.fail("a rule's function cannot use math.random, since its answers are kept; "
      .. "return odds, such as { [1] = 0.3 }")
  end
  local number = random(...)
  return number
end

---Gives the defaults, so that the text of a rule plugin also works in a script.
---@generic Defaults
---@param defaults Defaults
---@return Defaults
function parameters(defaults) return defaults end

setmetatable(ca, {
  ---Raises the error for a name that the module lacks.
  ---@param _ table
  ---@param name string
  __index = function(_, name)
    local names = {}
    for known in pairs(ca) do names[#names + 1] = known end
    internal.unknown("function", name, names)
  end,
})

-- Other files of Lua ------------------------------------------------------------------------------

local raw_loadfile = loadfile

---Like Lua's own, but reads a file's text as the main script's is read.
---@param path? string standard input if it is absent
---@param ... string|table the mode, and then the environment
---@return function?
---@return string? error
function loadfile(path, ...)
  local is_text, code = raw_pcall(internal.script_code, path)
  -- Compiled Lua, standard input and the message for a missing file are left to Lua's own `loadfile`.
  if not is_text then return raw_loadfile(path, ...) end
  return load(code, "@" .. path, ...)
end

---@param path? string
---@return any ...
function dofile(path) return assert(loadfile(path))() end

---Finds a module of Lua for `require`.
---@param name string
---@return function|string loader or else the places that were tried
---@return string? path
package.searchers[2] = function(name)
  local path, tried = package.searchpath(name, package.path)
  if not path then return tried end
  return assert(loadfile(path)), path
end

-- Progress ----------------------------------------------------------------------------------------

---Like `ipairs`, or like counting from 1, with a progress bar.
---@generic Item
---@param items Item[]|integer
---@param things? string what is counted
---@return fun(): integer, Item
---@return nil
---@return nil
---@return table closer ends the bar when the loop ends
function ca.progress(items, things)
  local list = type(items) == "table" and items or nil
  local total = list and #list or items and math.tointeger(items)
  if not total then internal.fail "bad argument `items` to `progress`: expected a count or a list" end
  local show, done = internal.progress(math.max(total, 0), things or "done"), 0
  ---@return integer? place
  ---@return any item
  local function advance()
    show(done)
    done = done + 1
    if done <= total then return done, list and list[done] end
  end
  return advance, nil, nil, setmetatable({}, { __close = function() show(nil) end })
end

-- Golly -------------------------------------------------------------------------------------------

ca.universe = ca.world()

-- Golly's scripts expect its `gplus` package wherever they are.
internal.golly_folder = os.getenv "GOLLY_DIR" or "/usr/share/golly"

---The entries of `package.path` for a folder.
---@param folder string
---@return string
local function places_in(folder) return ("%s/?.lua;%s/?/init.lua"):format(folder, folder) end

package.path = package.path .. ";" .. places_in(internal.golly_folder .. "/Scripts/Lua")

local g

---The commands of Golly's scripts, which the first call builds.
---@return table<string, function>
function golly()
  if not g then
    g = {}
    local shared = {}
    for _, part in ipairs(internal.golly_parts()) do part(g, shared, ca, internal) end
  end
  return g
end

-- For Rust ----------------------------------------------------------------------------------------

---Makes `require` look in a folder first.
---@param folder string
function internal.require_from(folder) package.path = places_in(folder) .. ";" .. package.path end

---@param start cellarium.Pattern
---@param selection? golly.Rectangle
function internal.set_universe(start, selection)
  ca.universe, internal.start, internal.selection = ca.world(start), start, selection
end

---Sets up `arg` and the paths for a script that is about to run.
---@param name string
---@param folder? string the working folder if it is empty or absent
---@param header string the text whose opening comment `--help` prints
---@param arguments string[]
function internal.begin(name, folder, header, arguments)
  internal.script = { folder = folder ~= "" and folder or ".", header = header }
  internal.require_from(internal.script.folder)
  arguments[0] = name
  arg = arguments
end

-- An animation that was never finished would vanish without a word.
local begin_animation, animations = ca.animation, {}

---Begins an animation, and remembers it for `internal.finish`.
---@param ... string|cellarium.PictureOptions the path, and then any options
---@return cellarium.Animation
function ca.animation(...)
  animations[#animations + 1] = begin_animation(...)
  return animations[#animations]
end

---Completes the open animations, and raises the error that `g.continue` has set, if any.
function internal.finish()
  for _, animation in ipairs(animations) do
    if not animation.finished then animation:finish() end
  end
  animations = {}
  if internal.parting_error then internal.fail(internal.parting_error) end
end
