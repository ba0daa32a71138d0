//! The engine under an analysis, with a count of the [effort](crate::Budget::effort) that it has cost.

use cellarium_core::{Cell, Pattern, Point, Snapshot, Transition};
use cellarium_engine::{Error, Options, Tiles, World};

/// A larger pattern is only ever handled as a tree.
pub(crate) const MAX_LISTED: u64 = 1 << 22;

/// The bytes that a listed cell takes, with the copies that are made to sort and group it.
const CELL_BYTES: u64 = 64;

/// The effort of listing a cell and doing something with it.
pub(crate) const CELL_EFFORT: u64 = 16;

/// Computing a tile is about as much effort as reading this many.
const READS: u64 = 12;

/// A pattern's cells in reading order, if there are at most so many and they are within reach.
pub(crate) fn listed(pattern: &Pattern, most: u64) -> Option<Vec<Cell>> {
    let count = u64::try_from(pattern.population()).ok().filter(|&count| count <= most)?;
    let mut cells = Vec::with_capacity(count as usize);
    pattern.cells().ok()?.for_each(|cell| cells.push(cell));
    Some(cells)
}

/// A running pattern, and the effort spent on it.
pub(crate) struct MeteredRun {
    start: Snapshot,
    options: Options,
    engine: Engine,
    /// The effort of computing a tile.
    tile_effort: u64,
    /// What each live cell adds to that, and how many an average tile had when they were last counted.
    crowd_effort: u64,
    crowd: u64,
    effort: u64,
    /// The part of that which has gone into computing tiles.
    tile_work: u64,
}

enum Engine {
    /// Cheap to restart and to look at, and it knows what it has cost.
    Tiles(Box<Tiles>),
    /// For huge patterns and long jumps.
    World(Box<World>),
}

impl MeteredRun {
    /// Runs on tiles, which are cheap to look at, unless the pattern is too large for them or the
    /// run `jumps` so far that another engine may be faster.
    pub fn new(start: &Snapshot, jumps: bool, options: &Options) -> Result<MeteredRun, Error> {
        let is_listed = start.pattern.population() <= MAX_LISTED.into();
        let engine = match (is_listed && !jumps).then(|| Tiles::new(start, options)) {
            Some(Ok(tiles)) => Engine::Tiles(Box::new(tiles)),
            None | Some(Err(Error::Unsupported { .. } | Error::TooFar(_))) => {
                Engine::World(Box::new(World::new(start, options)?))
            }
            Some(Err(error)) => return Err(error),
        };
        let rule = start.automaton.rule();
        let effort = |phase: &Transition| match phase {
            Transition::Counts(_) => 200,
            // Blocks, and triangles at the shortest range, have circuits of their own.
            Transition::Table(_) if !rule.period().is_uniform() => 100,
            Transition::Range(_) if !rule.period().is_uniform() && rule.range() <= 2 => 400,
            Transition::Table(_) => 800,
            // Such a tile has a byte for each cell, and is wider for a longer range.
            Transition::Range(_) => (7 * u64::from(rule.range())).max(64).pow(2),
            Transition::Sums(sums) => {
                (7 * u64::from(rule.range())).max(64).pow(2) * sums.tests().len() as u64
            }
            Transition::Diagram(_) | Transition::Function(_) => 2000 * u64::from(rule.range()),
            Transition::Totals(_) | Transition::Chance(_) => 6000 * u64::from(rule.range()),
        };
        let tile_effort =
            rule.phases().iter().map(effort).fold(0, u64::max) * rule.period().places() as u64;
        // A diagram is walked only for the cells that have something around them, and see a change.
        let is_walked = |phase: &Transition| matches!(phase, Transition::Diagram(_));
        let crowd_effort = if rule.phases().iter().any(is_walked) { 2 } else { 0 };
        let (start, options) = (start.clone(), options.clone());
        Ok(MeteredRun {
            start,
            options,
            engine,
            tile_effort,
            crowd_effort,
            crowd: 0,
            effort: 0,
            tile_work: 0,
        })
    }

    /// Starts again from other cells.
    pub fn restart(&mut self, cells: &[Cell], generation: u64) -> Result<(), Error> {
        let cells = cells.iter().copied();
        self.crowd = 0;
        match &mut self.engine {
            Engine::Tiles(tiles) => tiles.restart(cells, generation)?,
            Engine::World(world) => {
                let start = Snapshot::new(self.start.automaton.clone(), cells.collect());
                **world = World::new(&start.at(generation), &self.options)?;
            }
        }
        Ok(())
    }

    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        match &mut self.engine {
            Engine::Tiles(tiles) => {
                let before = tiles.work();
                tiles.step(generations)?;
                let is_crowded = self.crowd_effort > 0 && !tiles.is_calm();
                let crowd = if is_crowded { self.crowd * self.crowd_effort } else { 0 };
                let effort = (tiles.work() - before + 1) * (self.tile_effort + crowd);
                self.effort += effort;
                self.tile_work += effort;
            }
            Engine::World(world) => {
                world.step(generations)?;
                let (rule, grid) = (
                    self.start.automaton.rule().clone(),
                    self.start.automaton.topology().size().rect(),
                );
                let cells = match rule.definition().random_order {
                    Some(_) => 2 * (grid.width * grid.height) as u64,
                    None => self.count().max(rule.has_chance().into()),
                };
                let effort = cells.saturating_mul(generations);
                self.effort = self.effort.saturating_add(effort.saturating_mul(CELL_EFFORT));
            }
        }
        Ok(())
    }

    /// The population, capped at `u64::MAX`.
    pub fn count(&mut self) -> u64 {
        match &mut self.engine {
            Engine::Tiles(tiles) => {
                self.effort += tiles.tiles() as u64 * self.tile_effort / READS;
                let count = tiles.recount();
                self.crowd = count / tiles.tiles().max(1) as u64;
                count
            }
            Engine::World(world) => world.population().try_into().unwrap_or(u64::MAX),
        }
    }

    /// Replaces `cells` by the current ones, row piece by row piece but otherwise in any order.
    pub fn cells(&mut self, cells: &mut Vec<Cell>) -> Result<(), Error> {
        cells.clear();
        let (memory, most) = (self.options.memory, self.options.memory as u64 / CELL_BYTES);
        let is_too_many = match &self.engine {
            // Counting is not free, and is needless where even full tiles would fit.
            Engine::Tiles(tiles) => tiles.capacity() > most && tiles.count() > most,
            Engine::World(world) => world.population() > most.into(),
        };
        if is_too_many {
            return Err(Error::OutOfMemory { limit: memory });
        }
        match &self.engine {
            Engine::Tiles(tiles) => tiles.cells(cells),
            Engine::World(world) => cells.extend(world.pattern().cells()?),
        }
        self.note_reading(cells.len() as u64);
        Ok(())
    }

    /// The current cells, in a form that is quicker to go through than a list. The effort goes by their `population`.
    pub fn rows(&mut self, population: u64) -> Rows<'_> {
        self.note_reading(population);
        match &self.engine {
            Engine::Tiles(tiles) => Rows::Tiles(tiles),
            Engine::World(world) => Rows::Tree(world.pattern()),
        }
    }

    /// Counts the effort of reading all the cells, which are so many.
    fn note_reading(&mut self, cells: u64) {
        if let Engine::Tiles(tiles) = &self.engine {
            self.effort += tiles.tiles() as u64 * self.tile_effort / READS;
        }
        self.effort = self.effort.saturating_add(cells * CELL_EFFORT);
    }

    /// Whether computing tiles is most of the work, rather than looking at them. It takes longer for each bit of a state.
    pub fn is_slow_to_step(&self) -> bool {
        let bits = self.start.automaton.rule().states().next_power_of_two().ilog2();
        self.tile_work.saturating_mul(bits.into()) > self.effort - self.tile_work
    }

    /// Whether nearly every tile is awake, and with more than a few small objects.
    pub fn is_busy_everywhere(&self) -> bool {
        match &self.engine {
            Engine::Tiles(tiles) => {
                8 * tiles.awake().len() >= 7 * tiles.tiles() && !tiles.is_calm()
            }
            Engine::World(_) => false,
        }
    }

    pub fn pattern(&self) -> Pattern {
        match &self.engine {
            Engine::Tiles(tiles) => tiles.pattern(),
            Engine::World(world) => world.pattern(),
        }
    }

    /// The current pattern and generation, of a runner that has not been restarted.
    pub fn snapshot(&self) -> Snapshot {
        match &self.engine {
            Engine::Tiles(tiles) => Snapshot::new(self.start.automaton.clone(), tiles.pattern())
                .at(&self.start.generation + tiles.elapsed()),
            Engine::World(world) => world.snapshot(),
        }
    }

    /// The effort spent since the runner was made.
    pub fn effort(&self) -> u64 {
        self.effort
    }
}

/// The cells of a running pattern.
pub(crate) enum Rows<'a> {
    Tiles(&'a Tiles),
    Tree(Pattern),
}

impl Rows<'_> {
    /// Calls `visit` with [pieces of rows](Tiles::rows) that together hold every cell once.
    pub fn each(&self, mut visit: impl FnMut(Point, &[u64])) -> Result<(), Error> {
        match self {
            Rows::Tiles(tiles) => tiles.rows(visit),
            Rows::Tree(pattern) => {
                for (corner, block) in pattern.blocks()? {
                    let used = block.0.iter().rposition(|&plane| plane != 0).unwrap_or(0);
                    for y in (0..8).filter(|y| block.occupied() >> (8 * y) & 0xff != 0) {
                        let planes = block.0.map(|plane| plane >> (8 * y) & 0xff);
                        visit(corner + Point::new(0, y), &planes[..=used]);
                    }
                }
            }
        }
        Ok(())
    }
}
