-- Builds all that a plugin can see. It lists what is allowed, so nothing gets in by oversight.
--
-- The meter counts only Lua's own instructions, so whatever could keep a library function busy
-- for long without running any is refused here.

-- `check` raises an error once the plugin has spent its allowance. `retune` tells the meter that
-- the plugin's memory may have changed.
local check, retune = ...

local MAX_ITEMS = 1 << 22
local MAX_MATCH_STEPS = 2e8

-- Whatever takes much memory makes the collector run, and each run calls this.
local function watch_memory()
  retune()
  setmetatable({}, { __gc = watch_memory })
end
watch_memory()

---A table with only some members of another.
---@param from table
---@param names string separated by white space
---@return table
local function pick(from, names)
  local chosen = {}
  for name in names:gmatch "%S+" do chosen[name] = from[name] end
  return chosen
end

local env = pick(_G, "_VERSION assert error ipairs rawequal select tonumber tostring type")
env.math = pick(math, [[abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min
  mininteger modf pi rad sin sqrt tan tointeger type ult]])
env.string = pick(string, "byte char format len lower pack packsize reverse sub unpack upper")
env.table = pick(table, "pack unpack")
env._G = env

---Makes reading some absent members of a library an error that gives the reason.
---@param library table
---@param prefix string what the error puts before the name
---@param names string separated by white space
---@param reason string
local function refuse(library, prefix, names, reason)
  local refused = {}
  for name in names:gmatch "%S+" do refused[name] = true end
  setmetatable(library, {
    ---@param _ table
    ---@param name any
    __index = function(_, name)
      if refused[name] then error(("a plugin cannot use `%s%s`: %s"):format(prefix, name, reason)) end
    end,
  })
end

refuse(env, "", [[collectgarbage coroutine debug dofile getmetatable golly io load loadfile os
  package print rawget rawlen rawset require utf8 warn xpcall]], "it has only math, string and table")
refuse(env.math, "math.", "random randomseed", "its answers are kept; return odds, such as { [1] = 0.3 }")
refuse(env.string, "string.", "dump", "it cannot load code")

---Fails if there are too many items, or if the allowance is spent.
---@param count number
local function limit_items(count)
  if count > MAX_ITEMS then error(("a plugin may handle at most %d items at once"):format(MAX_ITEMS)) end
  check()
end

for _, name in ipairs { "concat", "insert", "remove" } do
  local original = table[name]
  ---@param list table
  ---@param ... any
  ---@return any
  env.table[name] = function(list, ...)
    limit_items(type(list) == "table" and #list or 0)
    return original(list, ...)
  end
end

-- Each comparison is a call of Lua, so that the meter sees it.
---@param list table
---@param precedes? fun(a: any, b: any): boolean
function env.table.sort(list, precedes)
  limit_items(type(list) == "table" and #list or 0)
  table.sort(list, function(a, b)
    if precedes == nil then return a < b end
    return precedes(a, b)
  end)
end

---@param list table
---@param first integer
---@param last integer
---@param ... integer|table the place to move to, and then any other table to move into
---@return table
function env.table.move(list, first, last, ...)
  limit_items(last + 0.0 - first)
  return table.move(list, first, last, ...)
end

local rep, gsub = string.rep, string.gsub

---@param text string
---@param count integer
---@param separator? string
---@return string
function env.string.rep(text, count, separator)
  if text == "" and (separator or "") == "" then return "" end
  check()
  return rep(text, count, separator)
end

-- Matching backtracks: at worst it tries every way to share the text among the repeated items.
for _, name in ipairs { "find", "gmatch", "gsub", "match" } do
  local original = string[name]
  ---@param text string
  ---@param pattern string
  ---@param ... any
  ---@return any ...
  env.string[name] = function(text, pattern, ...)
    local length, source = #tostring(text), tostring(pattern)
    -- Digits or letters before a separator, as in "(%d+),", can end in only one place.
    local items, plain = gsub(source, "%%[adluwx][*+]([()]*[,;:/=_][^*?%-])", "%1")
    local unescaped, escaped = gsub(items, "%%[adluwx][*+]([()]*%%%p[^*?%-])", "%1")
    local _, repeats = gsub(gsub(unescaped, "%%[^b%d]", ""), "[*+%-?%%]", "")
    local steps = #source * (plain + escaped > 0 and length + 1 or 1)
    for item = 1, math.min(repeats + 1, 1000) do steps = steps * (length + item) / item end
    -- A replacement is gone through for each match, even where it adds nothing.
    local replacement = name == "gsub" and ...
    if type(replacement) == "string" then steps = steps + (length + 1) * #replacement end
    if steps > MAX_MATCH_STEPS then error("this string match could take too long for a plugin") end
    check()
    if name ~= "gmatch" then return original(text, pattern, ...) end
    local match = original(text, pattern, ...)
    return function()
      check()
      return match()
    end
  end
end

---A metamethod as a function of Lua, so that the meter sees library functions call it. The meter's
---own error runs `__close` with the meter off, so that one checks first.
---@param event any
---@param handler any
---@return any
local function metered(event, handler)
  if type(event) ~= "string" or string.sub(event, 1, 2) ~= "__" or event == "__name" or event == "__metatable" then
    return handler
  elseif event == "__index" and type(handler) ~= "function" then
    return function(_, key) return handler[key] end
  elseif event == "__newindex" and type(handler) ~= "function" then
    return function(_, key, value) handler[key] = value end
  end
  return function(...)
    if event == "__close" then check() end
    return handler(...)
  end
end

-- A finalizer would run unmetered, and a false length would defeat the limit on items.
---@param object table
---@param metatable? table it is copied, so later changes to it have no effect
---@return table object
function env.setmetatable(object, metatable)
  local copy = metatable and {}
  for event, handler in next, metatable or {} do
    if event == "__gc" or event == "__len" or event == "__mode" then
      error(("a plugin cannot use the metamethod `%s`"):format(event))
    end
    copy[event] = metered(event, handler)
  end
  return setmetatable(object, copy)
end

---Gives back what `pcall` gave, unless the plugin has run out of allowance or memory.
---@param ok boolean
---@param ... any the results, or the error
---@return boolean ok
---@return any ...
local function pass_on_limits(ok, ...)
  if not ok then
    check()
    if ... == "not enough memory" then error(..., 0) end
  end
  return ok, ...
end

---@param ... any a function and its arguments
---@return boolean ok
---@return any ...
function env.pcall(...) return pass_on_limits(pcall(...)) end

-- Lua's own order of keys changes from run to run, which would make a rule do so too.
---@param a boolean|number|string
---@param b boolean|number|string
---@return boolean
local function before(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  if type(a) == "boolean" then return b and not a end
  return a < b
end

---Like `pairs`, in the order of `before`.
---@generic Key, Value
---@param object table<Key, Value>
---@return fun(): Key, Value
function env.pairs(object)
  local keys, place = {}, 0
  for key in pairs(object) do keys[#keys + 1] = key end
  table.sort(keys, before)
  return function()
    repeat
      place = place + 1
    until keys[place] == nil or object[keys[place]] ~= nil
    if keys[place] ~= nil then return keys[place], object[keys[place]] end
  end
end

---Like `next`, in the order of `before`.
---@generic Key, Value
---@param object table<Key, Value>
---@param last? Key
---@return Key?
---@return Value?
function env.next(object, last)
  for key, value in env.pairs(object) do
    if last == nil or before(last, key) then return key, value end
  end
  return nil
end

-- Methods of strings come from the guarded library too.
getmetatable("").__index = env.string

return env
