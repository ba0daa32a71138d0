//! The `tiles` engine: vector kernels over the parts of the pattern that are changing.
//!
//! Most of a pattern is empty or settled, and what is left is best done by brute force. So the
//! plane is cut into tiles, which exist only where there are cells and are computed only while
//! they are awake.
//!
//! **Passes.** Finding a tile, filling its rim and seeing what changed cost about as much as two
//! generations of Life, so a *pass* runs up to four generations on each awake tile while it is in
//! registers. The tile's window is 64x64 cells, one word to a row, of which it owns the middle
//! 56x56. Rules that need a byte per cell run one generation a pass, but for those [on a line](byte_row_layout).
//!
//! **Sleep.** There are two buffers, and each pass reads one and writes over the other, which
//! holds the pass before last. If a tile and all that it can see are as they were two passes ago,
//! what it would write is there already. So a tile is computed only if the last pass changed
//! something that it can see, and whatever has a period that divides two passes costs nothing:
//! blinkers always, and in long steps periods 4 and 8 or, by [choice](stride), 3 and 6.
//! The argument needs the last three passes to be equally long; after a change of stride, every
//! cell counts as changed for two passes, and so does a cell that is edited. It also needs two
//! passes to be a whole number of the rule's periods; under a rule where they cannot be, or one with
//! chance, nothing sleeps.
//!
//! **Spots.** A tile is told [where](changes) it sees changes. If they are few, as around a
//! glider, only [small squares](spot) about them are computed, or on bytes the rows that hold them.
//!
//! **Edges.** A tile near the edge of a grid has a [copy plan](edge) for what lies beyond.

mod bit_layout;
mod bit_row_layout;
#[doc(hidden)]
pub mod buffer;
mod byte_layout;
mod byte_row_layout;
mod bytes;
mod calls;
mod changes;
mod edge;
mod layout;
mod map;
mod pass;
mod patches;
mod read;
mod recount;
mod schedule;
mod spot;
mod stride;
mod wake;
mod wide_layout;

use bit_layout::BitLayout;
use bit_row_layout::BitRowLayout;
use buffer::Buffer;
use byte_layout::ByteLayout;
use byte_row_layout::ByteRowLayout;
use calls::{Call, Calls};
use cellarium_core::pattern::TooFar;
use cellarium_core::topology::Seam;
use cellarium_core::{Automaton, BigUint, Bounds, Cell, Pattern, Point, Rect, Snapshot, State};
use edge::Tiling;
use fearless_simd::{Level, dispatch};
use layout::Layout;
use map::{Tile, TileMap};
use pass::SharedWorker;
pub use patches::Patch;
use recount::KnownCounts;
use stride::StrideChoice;
use wide_layout::WideLayout;

use crate::engine::Engine;
use crate::kernel::{self, BitKernel, Line, RollingKernel, RowKernel};
use crate::{EngineKind, Error, Options};

/// The `tiles` engine, for callers that run many small patterns under one automaton.
/// Others want a [`World`](crate::World).
pub struct Tiles {
    automaton: Automaton,
    options: Options,
    layout: Box<dyn Layout>,
    map: TileMap,
    /// The cells of each slot: now, and one pass ago. A spare line ends each buffer.
    now: Buffer,
    before: Buffer,
    /// What has been counted of each of the two.
    known_counts: [KnownCounts; 2],
    /// The tiles to compute in the next pass, in ascending order, with the changes that they see.
    awake: Vec<Call>,
    /// The cells that have been set since the last pass.
    edits: Vec<Call>,
    /// The generations in the last pass.
    stride: u32,
    stride_choice: StrideChoice,
    /// For how many more passes no tile may sleep.
    restless: u32,
    /// Empty tiles are freed when there are this many tiles.
    crowded: usize,
    /// The slots are next sorted when this much work has been done.
    next_sort: u64,
    workers: Vec<SharedWorker>,
    pool: Option<std::sync::Arc<rayon::ThreadPool>>,
    /// The generation is `start + elapsed`.
    start: BigUint,
    elapsed: u64,
    work: u64,
}

impl Tiles {
    /// An engine that starts from a snapshot.
    pub fn new(start: &Snapshot, options: &Options) -> Result<Tiles, Error> {
        Tiles::with_vectors(start, options, kernel::level())
    }

    #[doc(hidden)]
    pub fn with_vectors(start: &Snapshot, options: &Options, level: Level) -> Result<Tiles, Error> {
        start.check()?;

        let (rule, grid) = (start.automaton.rule(), start.automaton.topology().size());
        if rule.definition().random_order.is_some() {
            let what = "update cells in a random order".into();
            return Err(Error::Unsupported { engine: EngineKind::Tiles, what });
        }
        // On a sphere, rows are seen from the sides without seeing anything there, so a tile of one row would not wake them.
        let has_rows = start.automaton.topology().seam() != Seam::Mutual;
        let layout: Box<dyn Layout> = match () {
            _ if has_rows && let Some(kernel) = RowKernel::new(rule) => {
                dispatch!(level, simd => Box::new(BitRowLayout::new(simd, kernel, rule.range())))
            }
            _ if has_rows && byte_row_layout::suits(rule) => {
                dispatch!(level, simd => Box::new(ByteRowLayout::new(simd, rule, level)))
            }
            _ if let Some(kernel) = BitKernel::new(rule, level) => {
                dispatch!(level, simd => Box::new(BitLayout { simd, kernel }))
            }
            _ if let Some(kernel) = RollingKernel::new(rule, level) => {
                dispatch!(level, simd => Box::new(WideLayout::new(simd, rule, kernel)))
            }
            _ => dispatch!(level, simd => Box::new(ByteLayout::new(simd, rule, grid, level))),
        };
        let tiling = Tiling::new(&start.automaton, layout.shape());
        if tiling.seam == Seam::Arbitrary && !grid.is_finite() {
            let what = "glue the edges of an infinite grid arbitrarily".into();
            return Err(Error::Unsupported { engine: EngineKind::Tiles, what });
        }
        let mut tiles = Tiles {
            automaton: start.automaton.clone(),
            options: options.clone(),
            layout,
            map: TileMap::new(tiling),
            now: Buffer::default(),
            before: Buffer::default(),
            known_counts: Default::default(),
            awake: Vec::new(),
            edits: Vec::new(),
            stride: 0,
            stride_choice: StrideChoice::default(),
            restless: 0,
            crowded: 0,
            next_sort: 0,
            workers: vec![SharedWorker::default()],
            pool: None,
            start: BigUint::ZERO,
            elapsed: 0,
            work: 0,
        };
        tiles.restart([], 0)?;
        tiles.start = start.generation.clone();
        tiles.load(&start.pattern)?;
        Ok(tiles)
    }

    fn load(&mut self, pattern: &Pattern) -> Result<(), Error> {
        let grid = self.map.tiling.all_keys();
        // Most blocks fall wholly on the tile that the one before ended on.
        let (mut area, mut lines) = (Rect::default(), 0..0);
        for (corner, block) in pattern.blocks()? {
            if area.contains(corner) && area.contains(corner + Point::new(7, 7)) {
                self.layout.add_block(&mut self.now[lines.clone()], corner - area.corner(), &block);
                continue;
            }
            self.options.cancel.check()?;
            let rows = if self.map.tiling.shape.height == 1 {
                Rect::around(block.cells().map(|(at, _)| at))
            } else {
                None
            };
            let keys = self.map.tiling.keys(rows.unwrap_or(Rect::new(0, 0, 8, 8)).shift(corner));
            for key in keys.points().filter(|&key| grid.contains(key)) {
                let slot = self.make(key)?;
                (area, lines) = (self.map.tiling.area(key), self.lines(slot));
                self.layout.add_block(&mut self.now[lines.clone()], corner - area.corner(), &block);
            }
        }
        Ok(())
    }

    /// Starts again from other cells, keeping the kernel and the memory.
    pub fn restart(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
        generation: u64,
    ) -> Result<(), Error> {
        self.map.clear();
        self.awake.clear();
        self.edits.clear();
        self.now.resize(0);
        self.before.resize(0);
        self.resize();
        (self.start, self.elapsed) = (BigUint::ZERO, generation);
        (self.restless, self.crowded, self.stride_choice) = (2, 0, StrideChoice::default());
        self.set_all(cells)
    }

    /// Changes one cell.
    pub fn set(&mut self, at: Point, state: State) -> Result<(), Error> {
        self.set_all([(at, state)])
    }

    /// Changes some cells.
    pub fn set_all(&mut self, cells: impl IntoIterator<Item = Cell>) -> Result<(), Error> {
        self.forget_counts();
        let (mut area, mut slot, mut lines) = (Rect::default(), 0, 0..0);
        let (grid, states) =
            (self.automaton.topology().size().rect(), self.automaton.rule().states());
        for (at, state) in cells {
            if !grid.contains(at) || usize::from(state) >= states {
                self.automaton.check_cell(at, state)?;
                return Err(TooFar.into());
            }
            if !area.contains(at) {
                let key = self.map.tiling.key(at);
                (area, slot) = (self.map.tiling.area(key), self.make(key)?);
                lines = self.lines(slot);
            }
            let at = at - area.corner();
            self.layout.set(&mut self.now[lines.clone()], at, state);
            self.note_edit(slot, at);
        }
        Ok(())
    }

    /// The generation given to [`restart`](Tiles::restart) plus those run since; without a
    /// restart, just those run. It starts over if it would overflow.
    pub fn elapsed(&self) -> u64 {
        self.elapsed
    }

    /// How many times a tile has been computed: a measure of cost that is the same on any machine.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Gives the engine the kernel that it would have after so many more generations of a tile, and says
    /// whether that is a new one.
    #[doc(hidden)]
    pub fn tune_as_after(&mut self, generations: u64) -> bool {
        self.layout.note_work(generations)
    }

    /// The number of tiles that exist.
    pub fn tiles(&self) -> usize {
        self.map.len()
    }

    /// The number of cells that they have room for.
    pub fn capacity(&self) -> u64 {
        let shape = self.map.tiling.shape;
        self.map.len() as u64 * (shape.width * shape.height) as u64
    }

    /// Whether a cell takes less than a byte.
    pub(crate) fn has_bit_planes(&self) -> bool {
        let shape = self.map.tiling.shape;
        shape.lines * size_of::<Line>() < (shape.width * shape.height) as usize
    }

    /// The memory that they take.
    pub(crate) fn bytes(&self) -> usize {
        self.map.len() * self.tile_bytes()
    }

    /// Changes the most memory that they may take.
    pub(crate) fn limit_memory(&mut self, bytes: usize) {
        self.options.memory = bytes;
    }

    /// A tile has two buffers, a third while one of them is sorted, and its bookkeeping.
    fn tile_bytes(&self) -> usize {
        3 * self.map.tiling.shape.lines * size_of::<Line>() + 3 * size_of::<Tile>()
    }

    /// Where a slot's cells are in a buffer.
    fn lines(&self, slot: u32) -> std::ops::Range<usize> {
        let lines = self.map.tiling.shape.lines;
        slot as usize * lines..(slot as usize + 1) * lines
    }

    fn cells_of(&self, tile: &Tile) -> &[Line] {
        &self.now[self.lines(tile.slot())]
    }

    /// The slot of a tile, which is made if it does not exist.
    fn make(&mut self, key: Point) -> Result<u32, Error> {
        if let Some(slot) = self.map.find(key) {
            return Ok(slot);
        }
        self.map.tiling.check_reach(key)?;

        let lines = (self.map.slots() + 1) * self.map.tiling.shape.lines + 1;
        if self.map.len() >= (self.options.memory / self.tile_bytes()).min(u32::MAX as usize - 1)
            || self.now.make_room(lines).and_then(|()| self.before.make_room(lines)).is_err()
        {
            return Err(Error::OutOfMemory { limit: self.options.memory });
        }
        let slot = self.map.insert(key);
        self.resize();
        Ok(slot)
    }

    /// Gives every slot its room. A slot that is new or was freed is empty in both buffers.
    fn resize(&mut self) {
        let lines = self.map.slots() * self.map.tiling.shape.lines + 1;
        self.now.resize(lines);
        self.before.resize(lines);
        self.workers.iter_mut().for_each(|shared| shared.worker().calls.resize(self.map.slots()));
    }

    /// Where calls are made between passes.
    fn calls(&mut self) -> &mut Calls {
        &mut self.workers[0].worker().calls
    }
}

impl Engine for Tiles {
    fn kind(&self) -> EngineKind {
        EngineKind::Tiles
    }

    fn generation(&self) -> BigUint {
        &self.start + self.elapsed
    }

    fn advance(&mut self, generations: &BigUint) -> Result<(), Error> {
        if let Ok(generations) = u64::try_from(generations) {
            return self.step(generations);
        }
        // So many end only if everything falls asleep, and then whole cycles can be skipped:
        // at any stride, 24 generations are a whole number of double passes.
        let end = self.generation() + generations;
        let cycle = 24u32;
        self.step(1 << 62)?;
        let rest = (&end - self.generation()) % cycle;
        (self.start, self.elapsed) = (end - &rest, 0);
        self.advance(&rest)
    }

    fn pattern(&self) -> Pattern {
        Tiles::pattern(self)
    }

    fn population(&self) -> BigUint {
        self.count().into()
    }

    fn counts(&self, states: usize) -> Vec<BigUint> {
        let mut counts = vec![0; states];
        self.map.tiles().for_each(|tile| self.layout.tally(self.cells_of(tile), &mut counts));
        counts.into_iter().map(BigUint::from).collect()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.extent().map(Bounds::from)
    }

    fn rasterize(&self, view: Rect, states: &mut [State]) {
        Tiles::rasterize(self, view, states);
    }

    fn set(&mut self, at: Point, state: State) -> Result<(), Error> {
        Tiles::set(self, at, state)
    }
}
