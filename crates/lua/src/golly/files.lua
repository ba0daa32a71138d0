-- Golly's files and folders.

local g, shared, ca, internal = ...

local fail, universe = internal.fail, shared.universe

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
shared.folders, shared.folder = folders, folder

-- Names that Golly's older scripts use.
local OLD_NAMES = { patterns = "files", scripts = "files" }

---Makes a path absolute. As in Golly, a relative one starts from the script's folder.
---@param path string
---@return string
local function resolve(path)
  return internal.absolute(internal.script.folder, shared.text(path, "a file's name"))
end

shared.resolve = resolve

---Runs another script, whose relative paths start from its own folder.
---@param path string
local function run_script(path)
  local outer = internal.script
  local _ <close> = setmetatable({}, { __close = function() internal.script = outer end })
  internal.script = { folder = path:match "^(.*)[/\\]", header = outer.header }
  internal.require_from(internal.script.folder)
  dofile(path)
end

---Loads a pattern file into the current layer, takes the rule of a `.rule` file, or runs a `.lua` file.
---@param name string
function g.open(name)
  local path = resolve(name)
  if path:lower():find "%.lua$" then return run_script(path) end
  if path:lower():find "%.rule$" then return shared.change_rule(ca.rule(path)) end
  local pattern = ca.pattern(path)
  shared.begin(ca.world(pattern), path:match "[^/\\]*$")
  universe().path, universe().source = path, pattern
end

---Writes a pattern file, which is gzipped or not whatever its name says.
---@param pattern cellarium.Pattern
---@param path string
---@param format "rle"|"macrocell"
---@param is_packed boolean
local function write(pattern, path, format, is_packed)
  -- Without extended RLE, only a bounded grid keeps the position and the generation.
  if format == "rle" and g.getoption "savexrle" == 0 and g.getwidth() + g.getheight() == 0 then
    pattern = internal.with_notes(ca.pattern(pattern:at_origin(), { generation = 0 }), pattern)
  end
  internal.save_packed(pattern, path, format, is_packed)
end

---Writes the universe to a pattern file, and names the layer after it.
---@param name string
---@param format "rle"|"rle.gz"|"mc"|"mc.gz" in either case
function g.save(name, format)
  format = shared.one_of(tostring(format):lower(), "the format", { "rle", "rle.gz", "mc", "mc.gz" })
  local path, now, pattern = resolve(name), universe(), ca.universe:pattern()
  -- A file that is opened and saved again keeps its comments.
  local source = path == now.path and now.source or nil
  if source then pattern = internal.with_notes(pattern, source) end
  write(pattern, path, format:find "^mc" and "macrocell" or "rle", format:find "gz$" ~= nil)
  now.path, now.source = path, source
  g.setname(path:match "[^/\\]*$")
end

---The cells of a pattern file, moved so that their bounds begin at (0, 0). The universe stays as it is.
---@param name string
---@return golly.Cells
function g.load(name) return shared.as_array(ca.pattern(resolve(name)):at_origin()) end

---Writes cells to an RLE file, with the universe's rule, grid and generation.
---@param array golly.Cells
---@param name string
function g.store(array, name)
  local path = resolve(name)
  write(shared.as_pattern(array, ca.universe.generation), path, "rle", path:lower():find "%.gz$" ~= nil)
end

---The file that the current layer last opened or saved; empty if there is none.
---@return string
function g.getpath() return universe().path end

---The name, the author and the comments of the current layer's file, as `#N`, `#O` and `#C` lines.
---@return string
function g.getinfo()
  if not universe().source then return "" end
  local text = internal.with_notes(shared.as_pattern({}, 0), universe().source):rle()
  return (text:match("^(.-)%f[^\n\0]x = "):gsub("^#CXRLE[^\n]*\n", ""))
end

---@param name "app"|"data"|"download"|"files"|"rules"|"temp"
---@return string path with a separator at its end
function g.getdir(name)
  name = shared.one_of(OLD_NAMES[name] or name, "the folder", { "app", "data", "download", "files", "rules", "temp" })
  -- Golly makes these when it starts, so scripts write to them without looking. One that only reads
  -- must still run where they cannot be made.
  if name == "data" or name == "download" or name == "rules" then
    pcall(internal.create_folder, resolve(folders[name]))
  end
  return folders[name]
end

---@param name "download"|"files"|"rules"
---@param path string a folder that exists
function g.setdir(name, path)
  name = shared.one_of(OLD_NAMES[name] or name, "the folder", { "download", "files", "rules" })
  if not g.getfiles(path) then fail(("there is no folder %s"):format(path)) end
  folders[name] = folder(path)
end

---The names of a folder's files, and then of its folders; nil if there is no such folder.
---@param path string
---@return string[]?
function g.getfiles(path) return internal.entries(resolve(path)) end

---Downloads nothing, and says so as Golly does when a download fails.
---@param url string
---@return boolean
function g.geturl(url)
  internal.warn(("g.geturl does not download anything, so %s was not fetched"):format(url))
  return false
end
