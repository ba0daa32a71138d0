-- Golly's files and folders.

local g, shared, ca, internal = ...

local fail = internal.fail

local SEPARATOR = package.config:sub(1, 1)

---The path with one separator at its end.
---@param path string
---@return string
local function folder(path) return path:match "^(.-)[/\\]*$" .. SEPARATOR end

local data = folder(folder(os.getenv "HOME" or ".") .. ".golly")
local folders = {
  app = folder(internal.golly_folder),
  data = data,
  temp = folder(os.getenv "TMPDIR" or os.getenv "TEMP" or "/tmp"),
  rules = folder(data .. "Rules"),
  files = folder(internal.golly_folder),
  download = folder(data .. "Downloads"),
}

---Golly takes a path that is not absolute from the script's folder.
---@param path string
---@return string
local function resolve(path)
  if type(path) ~= "string" then fail(("expected a file name, got %s"):format(type(path))) end
  local is_absolute = path:find "^[/\\]" or path:find "^%a:"
  return is_absolute and path or folder(internal.script.folder) .. path
end

---Runs another script, whose relative paths start from its own folder.
---@param path string
local function run_script(path)
  local outer = internal.script
  local _ <close> = setmetatable({}, { __close = function() internal.script = outer end })
  internal.script = { folder = path:match "^(.*)[/\\]", header = outer.header }
  internal.require_from(internal.script.folder)
  dofile(path)
end

---Loads a pattern file into the current layer, or runs a `.lua` file.
---@param name string
function g.open(name)
  local path = resolve(name)
  if path:lower():find "%.lua$" then return run_script(path) end
  local pattern = ca.pattern(path)
  shared.begin(ca.world(pattern), path:match "[^/\\]*$")
  shared.layer().path, shared.layer().comments = path, pattern.comments
end

---Writes the universe to a pattern file.
---@param name string
---@param format "rle"|"rle.gz"|"mc"|"mc.gz"
function g.save(name, format)
  shared.one_of(format, "the format", { "rle", "rle.gz", "mc", "mc.gz" })
  ca.universe:pattern():save(resolve(name), format:find "^mc" and "macrocell" or "rle")
  shared.layer().path = resolve(name)
end

---The cells of a pattern file. The universe stays as it is.
---@param name string
---@return golly.Cells
function g.load(name)
  local pattern = ca.pattern(resolve(name))
  return shared.collect(ca.rule(pattern).states > 2, pattern:cells())
end

---Writes cells to an RLE file.
---@param array golly.Cells
---@param name string
function g.store(array, name) shared.gather(shared.each(array)):save(resolve(name), "rle") end
---The file that the current layer last opened or saved; empty if there is none.
---@return string
function g.getpath() return shared.layer().path end

---The comments of the current layer's pattern, as `#C` lines.
---@return string
function g.getinfo()
  local lines = {}
  for place, comment in ipairs(shared.layer().comments) do lines[place] = "#C " .. comment .. "\n" end
  return table.concat(lines)
end

---@param name "app"|"data"|"download"|"files"|"rules"|"temp"
---@return string path with a separator at its end
function g.getdir(name)
  return folders[shared.one_of(name, "the folder", { "app", "data", "download", "files", "rules", "temp" })]
end

---@param name "download"|"files"|"rules"
---@param path string
function g.setdir(name, path)
  folders[shared.one_of(name, "the folder", { "download", "files", "rules" })] = folder(path)
end

---The names of what a folder holds.
---@param path string
---@return string[]
function g.getfiles(path) return internal.entries(resolve(path)) end
