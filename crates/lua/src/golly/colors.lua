-- Golly's colors: those of a layer's states, and those of its window.

local g, shared, ca, internal = ...

local fail, integer = internal.fail, shared.integer

---@alias golly.Color integer[] red, green and blue

local BACKGROUND, WHITE, RED, YELLOW = { 48, 48, 48 }, { 255, 255, 255 }, { 255, 0, 0 }, { 255, 255, 0 }

-- The colors of the first and the last live state, for the algorithms that do not go from red to yellow.
local GRADIENTS = { QuickLife = { WHITE, WHITE }, HashLife = { WHITE, WHITE }, ["Larger than Life"] = { YELLOW, RED } }

---The color at a place in a list.
---@param list integer[]
---@param first integer
---@return golly.Color
local function color_at(list, first)
  local color = {}
  for part = 1, 3 do
    color[part] = integer(list[first + part - 1], "a part of a color")
    if color[part] < 0 or color[part] > 255 then fail "red, green and blue must be from 0 to 255" end
  end
  return color
end

---Gives the live states even steps from one color to another.
---@param colors table<integer, golly.Color> by state
---@param from golly.Color
---@param to golly.Color
local function shade(colors, from, to)
  local last = g.numstates() - 1
  for state = 1, last do
    colors[state] = {}
    for part = 1, 3 do
      local step = (to[part] - from[part]) / math.max(last - 1, 1)
      colors[state][part] = math.floor(from[part] + (state - 1) * step + 0.5)
    end
  end
end

---The current layer's colors by state, in a new table.
---@return table<integer, golly.Color>
local function layer_colors()
  local colors, gradient = { [0] = BACKGROUND }, GRADIENTS[g.getalgo()] or { RED, YELLOW }
  shade(colors, table.unpack(gradient))
  for _, chosen in ipairs { internal.rule_colors(ca.universe), shared.universe().colors } do
    for state in pairs(colors) do colors[state] = chosen[state] or colors[state] end
  end
  return colors
end

---The first and the last of the states that a number stands for.
---@param state any a state, or -1 for all from `lowest` up
---@param lowest integer
---@return integer first
---@return integer last
local function states_of(state, lowest)
  state = integer(state, "the state")
  if state == -1 then return lowest, g.numstates() - 1 end
  if state < 0 or state >= g.numstates() then fail(("%s has no state %d"):format(g.getrule(), state)) end
  return state, state
end

---A flat list of state, red, green and blue.
---@param state? integer every state if it is -1 or absent
---@return integer[]
function g.getcolors(state)
  local list, colors, first, last = {}, layer_colors(), states_of(state or -1, 0)
  for each = first, last do table.move({ each, table.unpack(colors[each]) }, 1, 4, #list + 1, list) end
  return list
end

---Colors the current layer, until its pattern, rule or algorithm is replaced.
---@param list integer[] state, red, green and blue for each of some states, where -1 is every live
---one; or the two ends of a gradient; or nothing, for the rule's own colors
function g.setcolors(list)
  if type(list) ~= "table" or #list ~= 6 and #list % 4 ~= 0 then
    fail "the colors must be a list of 6 numbers, or of 4 for each state"
  end
  local colors = layer_colors()
  if #list == 6 then
    shade(colors, color_at(list, 1), color_at(list, 4))
  else
    for place = 1, #list, 4 do
      local color, first, last = color_at(list, place + 1), states_of(list[place], 1)
      for state = first, last do colors[state] = color end
    end
  end
  shared.universe().colors = #list > 0 and colors or nil
end

-- An algorithm's color is that of the status bar while it runs.
local window = {
  border = { 128, 128, 128 }, paste = RED, select = { 75, 175, 0 },
  QuickLife = { 255, 255, 206 }, HashLife = { 226, 250, 248 }, Generations = { 255, 233, 233 },
  ["Larger than Life"] = { 255, 227, 178 }, JvN = { 225, 255, 225 }, Super = { 243, 225, 255 },
  RuleLoader = { 243, 225, 255 },
}
local OLD_NAMES = { hashing = "HashLife", nothashing = "QuickLife", deadcells = 0 }

---What a color's name stands for.
---@param name string
---@return string|integer key in `window`, or a state
local function key_of(name)
  name = shared.text(name, "the color's name")
  local key = name:find "^livecells" and 1 or OLD_NAMES[name] or shared.algorithm_name(name)
  return (window[key] or type(key) == "number") and key or fail(("Golly has no color `%s`"):format(name))
end

---@param name string
---@return integer red, integer green, integer blue
function g.getcolor(name)
  local key = key_of(name)
  return table.unpack(window[key] or layer_colors()[key])
end

---Gives the color that it replaces.
---@param name string
---@param ... integer red, green and blue
---@return integer red, integer green, integer blue
function g.setcolor(name, ...)
  local key, color, red, green, blue = key_of(name), color_at({ ... }, 1), g.getcolor(name)
  if window[key] then window[key] = color else g.setcolors { key, ... } end
  return red, green, blue
end
