---@meta cellarium
-- Declarations of the `cellarium` module for the Lua language server. docs/lua.md is the manual.

---An integer beyond 64 bits. It has exact `+ - * // % ^`, comparisons, `..` and `tostring`.
---@class cellarium.Big

---A whole number of any size. A string may be written like `"1e9"` or `"2^100"`.
---@alias cellarium.Whole integer|string|cellarium.Big

---A pattern, a world's cells, a PATTERN as the command line takes it, or a list of cells.
---@alias cellarium.Source cellarium.Pattern|cellarium.World|string|integer[][]

---A RULE as the command line takes it, a rule, or a pattern or world whose rule is meant.
---@alias cellarium.RuleSource string|cellarium.Rule|cellarium.Pattern|cellarium.World

---The share of cells in state 1; or those of the states from 1 up; or `"all"`, an equal share for every state.
---@alias cellarium.Density number|number[]|string

---@class cellarium.Setting
---@field rule? cellarium.RuleSource
---@field topology? string as `--topology` takes it

---@class cellarium.Resources
---@field engine? "auto"|"tiles"|"hashlife"|"reference"
---@field threads? integer
---@field memory? string such as `"500M"`

---@class cellarium.PatternOptions: cellarium.Setting
---@field generation? cellarium.Whole
---@field name? string

---@class cellarium.SoupOptions: cellarium.PatternOptions
---@field seed? string|integer by default, one from `math.random`
---@field size? string|integer `"WxH"` or the side of a square; 16 by default
---@field density? cellarium.Density
---@field symmetry? string such as `"D2_+1"`

---@class cellarium.WorldOptions: cellarium.Setting, cellarium.Resources
---@field pattern? cellarium.Source
---@field generation? cellarium.Whole

---@class cellarium.Budget
---@field generations? cellarium.Whole
---@field population? cellarium.Whole
---@field time? number seconds
---@field statistics? boolean
---@field rule_range? integer give the rules in which so many first generations are the same

---@class cellarium.ClassifyOptions: cellarium.Budget, cellarium.Setting, cellarium.Resources
---@field detector? string|string[]

---@class cellarium.Query
---@field where? string a Lua expression over the keys of a record
---@field sort? string|string[] keys; `"-KEY"` puts the largest first
---@field stamp? string the file in which to lay the objects out
---@field detector? string|string[]

---@class cellarium.ClassifyAllOptions: cellarium.ClassifyOptions, cellarium.Query
---@field only? string|string[] the kinds to keep
---@field unique? boolean

---The record of `cellarium classify`. It has the statistics too.
---@class cellarium.Classification
---@field name? string
---@field rule? string
---@field kind string such as `"still_life"`, `"spaceship"`, `"ash"` or `"unknown"`
---@field form? "rake"|"wickstretcher"|"replicator"|"sawtooth"|"quadratic"
---@field onset? integer
---@field period? integer
---@field dx? integer
---@field dy? integer
---@field speed? string
---@field apgcode? string
---@field population? integer
---@field objects? table<string, integer>
---@field detail? string
---@field pattern? cellarium.Pattern
---@field [string] any

---@class cellarium.CensusOptions: cellarium.Setting, cellarium.Resources, cellarium.Query
---@field soups? integer
---@field seed? string|integer
---@field symmetry? string
---@field size? string|integer
---@field density? cellarium.Density
---@field max_generations? integer
---@field max_population? integer
---@field shard? string `"I/N"`
---@field per_soup? boolean
---@field longest_lived? boolean
---@field from? string|fun(soup: integer): cellarium.Source? a file or folder of soups, or each by its number from 0
---@field output? string

---@class cellarium.HuntOptions: cellarium.Setting, cellarium.Resources
---@field box string|integer `"WxH"`, or the side of a square
---@field target? cellarium.Source
---@field rules? string `"MIN..MAX"`
---@field totalistic? boolean
---@field keep? integer
---@field max_population? integer
---@field max_generations? integer
---@field time? number
---@field limit? integer
---@field seed? string|integer
---@field smallest? boolean
---@field known? string an `.sss` file
---@field output? string an `.sss` file
---@field checkpoint? string
---@field shard? string `"I/N"`
---@field where? string
---@field sort? string|string[]
---@field stamp? string

---@class cellarium.MergeOptions: cellarium.Resources, cellarium.Query
---@field output? string
---@field across? boolean
---@field longest_lived? boolean

---@class cellarium.SweepOptions: cellarium.Resources, cellarium.Query
---@field rules? cellarium.RuleSource|cellarium.RuleSource[]
---@field near? string
---@field random? integer
---@field family? string
---@field topology? string
---@field seed? string|integer
---@field soups? integer
---@field size? string|integer
---@field density? cellarium.Density
---@field pattern? cellarium.Source
---@field max_generations? integer
---@field max_population? integer
---@field shard? string `"I/N"`

---A frame that the camera passes through. What it leaves out stays as in the one before.
---@class cellarium.Keyframe
---@field frame integer from 0
---@field viewport? string|integer[] x, y, width and height, or `"all"`
---@field center? cellarium.Whole[] x and y
---@field cell_size? number it may be less than 1
---@field step? number generations a frame
---@field ease? boolean whether the move that ends here starts and stops gently; true by default

---@class cellarium.PictureOptions
---@field fps? number
---@field hold? number|number[] the seconds for which the first and last frames stay
---@field zoom_to? string|integer[] x, y, width and height, or `"all"`
---@field keyframes? cellarium.Keyframe[]
---@field cell_size? integer
---@field size? string|integer|integer[]
---@field viewport? string|integer[] x, y, width and height
---@field camera? "fixed"|"fit"|"track"
---@field margin? integer
---@field grid? boolean
---@field caption? boolean
---@field age? boolean
---@field trails? boolean
---@field theme? string|table
---@field colors? string|table<integer, string>
---@field icons? boolean
---@field caption_text? string `{generation}` and `{population}` stand for the numbers
---@field title? string|string[] one for each panel
---@field label? table `{ x, y, text }`, or a list of them
---@field box? table `{ x, y, width, height }`, or a list of them
---@field arrow? table `{ x, y, to_x, to_y }`, or a list of them
---@field filmstrip? boolean
---@field columns? integer

---@class cellarium.RenderOptions: cellarium.PictureOptions, cellarium.Setting, cellarium.Resources
---@field rule? string|cellarium.Rule|(string|cellarium.Rule)[] several give a panel each
---@field start? cellarium.Whole
---@field generations? cellarium.Whole
---@field step? cellarium.Whole

---@class cellarium.PlotOptions
---@field title? string
---@field x_label? string
---@field y_label? string
---@field log_x? boolean
---@field log_y? boolean
---@field x_limits? number[] the lowest and the highest value
---@field y_limits? number[]
---@field style? cellarium.PlotStyle for the series that have none
---@field size? string|integer[]
---@field theme? string|table

---@alias cellarium.PlotStyle "line"|"points"|"line_points"|"bars"|"histogram"

---A list of `{ x, y }`, of `{ x, y, error }`, or of numbers whose x is their place in the list.
---@alias cellarium.Points (number|number[])[]

---One set of data in a plot. It has either `points` or `values`.
---@class cellarium.Series
---@field name? string|number its entry in the legend
---@field points? cellarium.Points
---@field values? number[] numbers to count in a histogram
---@field bins? integer
---@field style? cellarium.PlotStyle

---@class cellarium.HeatmapOptions
---@field color_map? "viridis"|"magma"|"inferno"|"plasma"|"cividis"|"gray"|"diverging"|"cyclic"
---@field limits? number[] the values at the two ends of the color map
---@field title? string
---@field label? string what the values measure
---@field size? string|integer[]
---@field theme? string|table

---@alias cellarium.Picture { frames: integer, width: integer, height: integer, loops: boolean }

---A state, a boolean for 1 or 0, or odds: the probability of each state. With what is left, the cell stays.
---@alias cellarium.Result integer|boolean|table<integer|boolean, number>

---A block as a list of four states, or the probability of each of some such lists.
---@alias cellarium.BlockResult integer[]|table<integer[], number>

---A position and a generation, modulo a rule's period.
---@alias cellarium.At { x: integer, y: integer, t: integer }

---Declares a rule plugin's parameters, and gives their values.
---@generic Values: table<string, number|boolean|string>
---@param defaults Values
---@return Values
function parameters(defaults) end

---What a rule plugin returns.
---@class cellarium.RuleDefinition
---@field name? string
---@field description? string
---@field states? integer 2 to 256
---@field neighborhood? "moore"|"von_neumann"|"hex"|integer[][]
---@field lattice? "square"|"hex"|"triangular"|"line"
---@field colors? table<integer, string>|string a color for each state, or a color map
---@field period? { x?: integer, y?: integer, t?: integer }
---@field rate? number the chance that a cell is updated in a generation
---@field update? "parallel"|"random"
---@field seed? integer|string
---@field sums? table<string, fun(state: integer): integer|boolean>
---@field by_count? fun(cell: integer, count: integer[], at?: cellarium.At): cellarium.Result
---@field by_position? fun(cell: integer, n: table<string|integer, integer>, at?: cellarium.At): cellarium.Result
---@field by_sums? fun(cell: integer, sums: table<string, integer>, at?: cellarium.At): cellarium.Result
---@field by_block? fun(nw: integer, ne: integer, sw: integer, se: integer, at: cellarium.At): ...

---Cells that never change, with the rule, grid and generation that they came with.
---@class cellarium.Pattern
---@field name? string
---@field comments string[]
---@field rule string
---@field generation integer
---@field population integer
---@field background integer the true state of empty space
---@field x? integer nil if the pattern is empty
---@field y? integer
---@field width? integer
---@field height? integer
---@operator add(cellarium.Source): cellarium.Pattern
---@operator sub(cellarium.Source): cellarium.Pattern
---@operator mul(cellarium.Source): cellarium.Pattern
local pattern = {}

---Moved right and down.
---@param dx cellarium.Whole
---@param dy cellarium.Whole
---@return cellarium.Pattern
function pattern:shift(dx, dy) end

---Moved so that the top-left corner of its bounds is (0, 0).
---@return cellarium.Pattern
function pattern:at_origin() end

---Turned clockwise about (0, 0).
---@param degrees integer a multiple of 90, or of 60 on hexagons
---@return cellarium.Pattern
function pattern:rotate(degrees) end

---Mirrored about (0, 0).
---@param axis "x"|"y" `"x"` swaps left and right
---@return cellarium.Pattern
function pattern:flip(axis) end

---The cells of both, as `+` gives. Where both have one, that of `other` is kept.
---@param other cellarium.Source
---@return cellarium.Pattern
function pattern:union(other) end

---The cells at which `other` has one too, as `*` gives.
---@param other cellarium.Source
---@return cellarium.Pattern
function pattern:intersection(other) end

---The cells at which `other` has none, as `-` gives.
---@param other cellarium.Source
---@return cellarium.Pattern
function pattern:difference(other) end

---The cells inside a rectangle.
---@param x cellarium.Whole
---@param y cellarium.Whole
---@param width cellarium.Whole
---@param height cellarium.Whole
---@return cellarium.Pattern
function pattern:crop(x, y, width, height) end

---With every cell in one state, or with states changed as in `{ [1] = 2, [2] = 1 }`.
---@param states integer|table<integer, integer>
---@return cellarium.Pattern
function pattern:recolor(states) end

---The live cells of a History, Super or Investigator pattern, under the plain rule.
---@return cellarium.Pattern
function pattern:strip_marks() end

---The same cells under the History of their rule.
---@return cellarium.Pattern
function pattern:add_history() end

---What it has become some generations later.
---@param generations? cellarium.Whole 1 by default
---@return cellarium.Pattern
function pattern:step(generations) end

---The smallest rectangle around the cells; nil if there are none.
---@return integer? x
---@return integer? y
---@return integer? width
---@return integer? height
function pattern:bounds() end

---The state of one cell.
---@param x cellarium.Whole
---@param y cellarium.Whole
---@return integer
function pattern:get(x, y) end

---The number of cells in a state.
---@param state integer
---@return integer
function pattern:count(state) end

---The true states of a finite grid, or else of the bounds, and the position of the first.
---@return integer[][] rows
---@return integer x
---@return integer y
function pattern:rows() end

---The number of cells in each true state. On an infinite grid, that of the background is nil.
---@return table<integer, integer>
function pattern:counts() end

---The Shannon entropy, in bits, of the blocks of up to 16 cells at every position.
---@param width? integer 1 by default
---@param height? integer by default the width, or 1 on a line
---@return number
function pattern:entropy(width, height) end

---The sizes of the clusters of cells in one state, largest first.
---@param options? { state?: integer, corners?: boolean }
---@return integer[]
function pattern:clusters(options) end

---State 1 wherever the true states differ.
---@param other cellarium.Source
---@return cellarium.Pattern
function pattern:xor(other) end

---The number of cells whose true states differ.
---@param other cellarium.Source
---@return integer
function pattern:hamming(other) end

---Iterates over the x, y and state of each non-zero cell, in reading order.
---@return fun(): integer, integer, integer
function pattern:cells() end

---The connected parts, each in its place.
---@param reach? integer how far apart connected cells may be; 1 by default
---@return cellarium.Pattern[]
function pattern:components(reach) end

---Each copy of `part` that has no other cell within `margin` (1 by default), in its place.
---@param part cellarium.Source
---@param options? { margin?: integer, any_orientation?: boolean }
---@return cellarium.Pattern[]
function pattern:find(part, options) end

---A number that is the same for every shift of the pattern, on every machine.
---@return integer
function pattern:hash() end

---The text of an RLE file.
---@return string
function pattern:rle() end

---The canonical code of a still life, oscillator or spaceship; nil for anything else.
---@return string?
function pattern:apgcode() end

---Writes a pattern file.
---@param path string
---@param format? "rle"|"plaintext"|"life106"|"macrocell"|"npy"|"csv" by default, what the extension says
function pattern:save(path, format) end

---A pattern in motion. Its methods change it, and give it back.
---@class cellarium.World
---@field rule string
---@field generation integer
---@field population integer
---@field background integer the true state of empty space
---@field x? integer nil if the world is empty
---@field y? integer
---@field width? integer
---@field height? integer
---@field engine string
local world = {}

---@param generations? cellarium.Whole 1 by default
---@return cellarium.World
function world:step(generations) end

---Runs until `condition` holds, and says whether it came to.
---@param condition fun(world: cellarium.World): any
---@param options? { generations?: cellarium.Whole, step?: cellarium.Whole }
---@return boolean
function world:run_until(condition, options) end

---Runs to the onset of the final behavior, and says what that is.
---@param budget? cellarium.Budget
---@return cellarium.Classification
function world:run_until_stable(budget) end

---@param x integer
---@param y integer
---@return integer state
function world:get(x, y) end

---@param x integer
---@param y integer
---@param state? integer 1 by default
---@return cellarium.World
function world:set(x, y, state) end

---Adds a pattern's cells, moved by `dx` and `dy`.
---@param source cellarium.Source
---@param dx? cellarium.Whole
---@param dy? cellarium.Whole
---@return cellarium.World
function world:paste(source, dx, dy) end

---Goes on under another rule, on the same grid unless one is given.
---@param rule cellarium.RuleSource
---@param topology? string
---@return cellarium.World
function world:set_rule(rule, topology) end

---The true states of a finite grid, or else of the bounds, and the position of the first.
---@return integer[][] rows
---@return integer x
---@return integer y
function world:rows() end

---The number of cells in each true state. On an infinite grid, that of the background is nil.
---@return table<integer, integer>
function world:counts() end

---The Shannon entropy, in bits, of the blocks of up to 16 cells at every position.
---@param width? integer 1 by default
---@param height? integer by default the width, or 1 on a line
---@return number
function world:entropy(width, height) end

---The sizes of the clusters of cells in one state, largest first.
---@param options? { state?: integer, corners?: boolean }
---@return integer[]
function world:clusters(options) end

---State 1 wherever the true states differ.
---@param other cellarium.Source
---@return cellarium.Pattern
function world:xor(other) end

---The number of cells whose true states differ.
---@param other cellarium.Source
---@return integer
function world:hamming(other) end

---Runs on, and gives the share of those generations in which each cell changed.
---@param generations integer
---@return number[][] rows
---@return integer x the position of the first cell
---@return integer y
function world:activity(generations) end

---Runs on, and gives each cell's mean state, or the share of the time that it is in `state`.
---@param generations integer
---@param state? integer
---@return number[][] rows
---@return integer x the position of the first cell
---@return integer y
function world:average(generations, state) end

---The cells as they are now.
---@return cellarium.Pattern
function world:pattern() end

---A rule on a grid. `tostring` gives its canonical form.
---@class cellarium.Rule
---@field name string without the grid
---@field family string
---@field states integer
---@field range integer
---@field lattice "square"|"hex"|"triangular"|"line"
---@field chance boolean
---@field parameters table<string, number|boolean|string>
---@field width? integer the grid's; nil if it is infinite
---@field height? integer
local rule = {}

---The rules that are one transition away.
---@return cellarium.Rule[]
function rule:neighbors() end

---The record of `cellarium rule`.
---@return table
function rule:explain() end

---Writes a `.rule` file for Golly.
---@param path string
function rule:save(path) end

---A picture file that takes a frame at a time.
---@class cellarium.Animation
---@field finished boolean
local animation = {}

---@param frame cellarium.Source
---@param label? string the caption
function animation:add(frame, label) end

---Completes the file. The end of the script does so too.
---@return cellarium.Picture
function animation:finish() end

---@class cellarium
---@field version string
---@field universe cellarium.World what `--pattern` sets and `-o` saves
local ca = {}

---@param source cellarium.Source
---@param options? cellarium.PatternOptions
---@return cellarium.Pattern
function ca.pattern(source, options) end

---The pattern whose cell at (x, y), counting from 0, is what `paint` gives.
---@param width integer
---@param height integer
---@param paint fun(x: integer, y: integer): integer|boolean|nil
---@param options? cellarium.PatternOptions
---@return cellarium.Pattern
function ca.draw(width, height, paint, options) end

---The pattern of some rows of true states, or of one row. Rows of a grid's size fill it.
---@param rows (integer|boolean)[][]|(integer|boolean)[]
---@param options? cellarium.PatternOptions
---@return cellarium.Pattern
function ca.from_rows(rows, options) end

---A random pattern.
---@param options? cellarium.SoupOptions
---@return cellarium.Pattern
function ca.soup(options) end

---@param source? cellarium.Source
---@param options? cellarium.WorldOptions
---@return cellarium.World
---@overload fun(options: cellarium.WorldOptions): cellarium.World
function ca.world(source, options) end

---Finds a rule, or makes one from a table like a plugin's.
---@param source cellarium.RuleSource|cellarium.RuleDefinition
---@param topology? string
---@return cellarium.Rule
function ca.rule(source, topology) end

---Every rule from one to another.
---@param smallest cellarium.RuleSource
---@param largest cellarium.RuleSource
---@return cellarium.Rule[]
function ca.rules(smallest, largest) end

---@param options? { family?: string, seed?: string|integer }
---@return cellarium.Rule
function ca.random_rule(options) end

---Says what a pattern is, or what it becomes.
---@param source cellarium.Source
---@param options? cellarium.ClassifyOptions
---@return cellarium.Classification
function ca.classify(source, options) end

---Classifies every pattern in some files, folders and archives.
---@param inputs string|string[]
---@param options? cellarium.ClassifyAllOptions
---@return cellarium.Classification[]
function ca.classify_all(inputs, options) end

---Counts what random soups leave, commonest first.
---@param options? cellarium.CensusOptions
---@return table[]
function ca.census(options) end

---Adds census files together.
---@param files string|string[]
---@param options? cellarium.MergeOptions
---@return table[]
function ca.merge(files, options) end

---Says how each of many rules behaves.
---@param rules? cellarium.RuleSource|cellarium.RuleSource[] a string may be a range or a file too
---@param options? cellarium.SweepOptions
---@return table[]
---@overload fun(options: cellarium.SweepOptions): table[]
function ca.sweep(rules, options) end

---Finds the ranges of rules in which a pattern comes back, or becomes `target`.
---@param source cellarium.Source
---@param options cellarium.HuntOptions
---@return table[] records
---@return boolean is_complete whether every rule was searched to the end
function ca.hunt(source, options) end

---Draws a picture or an animation, as the extension of `path` says.
---@param source cellarium.Source|cellarium.Source[] several give a panel each
---@param path string
---@param options? cellarium.RenderOptions
---@return cellarium.Picture
function ca.render(source, path, options) end

---@param path string
---@param options? cellarium.PictureOptions
---@return cellarium.Animation
function ca.animation(path, options) end

---Draws a chart as PNG or SVG.
---@param data cellarium.Series[]|cellarium.Points|table<string, cellarium.Points>
---@param path string
---@param options? cellarium.PlotOptions
function ca.plot(data, path, options) end

---Draws a table of numbers as colors, with a color bar, as PNG or SVG.
---@param rows number[][] from the top down
---@param path string
---@param options? cellarium.HeatmapOptions
function ca.heatmap(rows, path, options) end

---Writes a web page with a thumbnail of each record's `pattern`, and gives its path.
---@param records table[]
---@param folder string
---@param options? { title?: string }
---@return string
function ca.gallery(records, folder, options) end

---Prints records, or writes them to `output`.
---@param records table|table[]|fun(): table?
---@param options? { format?: "text"|"csv"|"json", columns?: string[], output?: string }
function ca.write(records, options) end

---What is built in.
---@param what "patterns"|"rules"|"scripts"|"themes"
---@return { name: string, description: string }[]
function ca.list(what) end

---Calls `work` on each item, or on 1 to a count, on all cores. The results are in order.
---@generic Item, Result
---@param items Item[]|integer
---@param work fun(item: Item): Result
---@param options? { threads?: integer }
---@return Result[]
function ca.map(items, work, options) end

---Like `ipairs`, or like counting from 1, with a progress bar.
---@generic Item
---@param items Item[]|integer
---@param things? string what is counted
---@return fun(): integer, Item
function ca.progress(items, things) end

---Ends the script with status 1 and a message for its user, unless a condition holds.
---@param holds any
---@param message string
function ca.need(holds, message) end

---The script's command line, as a table like `defaults`.
---@generic Defaults: table
---@param defaults Defaults
---@return Defaults
function ca.arguments(defaults) end

---An exact integer of any size.
---@param value cellarium.Whole
---@return integer|cellarium.Big
function ca.integer(value) end

---The commands of Golly's scripts. See docs/golly.md.
---@return table<string, function>
function golly() end

return ca
