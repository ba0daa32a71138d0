-- `ca.arguments`: a script's command line as a table.

local ca, internal = ...

---The option for a key, such as `--cell-size` for `cell_size`.
---@param name string
---@return string
local function flag(name) return "--" .. name:gsub("_", "-") end

---Prints the script's opening comment and its options, and exits.
---@param defaults table
---@param names string[] its named keys, in order
local function show_help(defaults, names)
  for line in internal.script.header:gsub("^\n", ""):gmatch "([^\n]*)\n" do
    if not line:find "^%-%-" then break end
    print(line:match "^%-+ ?(.*)")
  end
  print "\nOptions, to be given after `--`, and their defaults:"
  for _, name in ipairs(names) do
    print((("  %-18s%s"):format(flag(name), defaults[name] or ""):gsub("%s+$", "")))
  end
  os.exit(0)
end

---A value has the type of its default.
---@param name string
---@param text? string
---@param default string|number|boolean
---@return string|number|boolean
local function convert(name, text, default)
  local value, expected = text, nil
  if text == nil then
    internal.fail(("%s needs a value"):format(flag(name)))
  elseif math.type(default) == "integer" then
    local ok, whole = pcall(ca.integer, text)
    value, expected = ok and whole or nil, "a whole number"
  elseif type(default) == "number" then
    value, expected = tonumber(text), "a number"
  elseif type(default) == "boolean" then
    value, expected = ({ ["true"] = true, ["false"] = false })[text], "true or false"
  end
  if value == nil then internal.fail(("%s must be %s, not `%s`"):format(flag(name), expected, text)) end
  return value
end

---The script's command line, as a table like `defaults`.
---@generic Defaults: table
---@param defaults Defaults
---@return Defaults
function ca.arguments(defaults)
  if type(defaults) ~= "table" then
    internal.fail "bad argument `defaults` to `arguments`: expected a table"
  end
  local values, names, flags = {}, {}, {}
  for name, default in pairs(defaults) do
    values[name] = default
    if type(name) == "string" then names[#names + 1] = name end
  end
  table.sort(names)
  for place, name in ipairs(names) do flags[place] = flag(name) end

  local words, unnamed = { table.unpack(arg or {}) }, 0
  while words[1] do
    local word = table.remove(words, 1)
    local written, equals, text = word:match "^%-%-([^=]+)(=?)(.*)"
    local name = written and written:gsub("%-", "_")
    if not written then
      unnamed = unnamed + 1
      if unnamed > #defaults then internal.fail(("the script did not expect `%s`; see -- --help"):format(word)) end
      values[unnamed] = word
    elseif name == "help" and defaults.help == nil then
      show_help(defaults, names)
    elseif defaults[name] == nil then
      internal.unknown("option", "--" .. written, flags)
    else
      if equals == "" then text = type(defaults[name]) == "boolean" and "true" or table.remove(words, 1) end
      values[name] = convert(name, text, defaults[name])
    end
  end
  return values
end
