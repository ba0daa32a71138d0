//! Streams of ships that pass each other, after the idea of Adam P. Goucher's StreamLife.
//!
//! A self-constructing machine keeps its recipe in two long streams of gliders that fly side by side in opposite
//! directions. Either stream alone is easy: it is the same few squares again and again, shifted. Together they
//! are hard, since each stretch of one comes alongside each stretch of the other, and every such pair is a new square.
//!
//! So the cells are kept in two *layers*. The second holds the ships that fly *back*, and the first all the rest:
//!
//! ```text
//! future(first, second):
//!     if the first only flies forth, the second only flies back, and their lanes are apart:
//!         return the plain future of each, by itself
//!     if the square is small, and has no ship that flies back:
//!         return its plain future
//!     if the quarters are leaves:
//!         run both layers' cells together, and sort the result into layers again
//!     otherwise, go by nine squares and four as the plain future does
//! ```
//!
//! The test of the [`lanes`] is a proof, so the result is exact however the cells are sorted. Anything but
//! streams runs slower this way, so layers are used only when the [`watch`] sees that streams make much of the work.

mod lanes;
mod ship;
mod table;
mod watch;

use cellarium_core::Cancel;
use lanes::Lanes;
pub(super) use ship::Velocity;
use table::Table;
pub(super) use watch::StreamWatch;

use super::future::{Leap, Stop, center, four, nine};
use super::leaves::{Leaves, Rows};
use super::memo::Span;
use super::pages::{Full, Quota};
use super::squares::{Id, Quad};
use super::tables::Tables;
use super::universe::Universe;

/// The future of two layers costs about as much as this many plain ones.
const EFFORT: u64 = 6;

/// Streams that pass in a square of this level are worth the layers.
const LONG_PASSING: u32 = 9;

/// Up to this many levels above the leaves, a square with no ship that flies back is run plainly. Higher up, too many
/// would set out within it and not be sorted.
const PLAIN_HEIGHT: u32 = 6;

/// Cancellation is checked in squares this many levels above the leaves, or more.
const CHECKED_HEIGHT: u32 = 6;

/// The quarters of a square in each layer.
type Layers = [Quad; 2];

pub(super) struct Streams {
    /// That of the ships which fly forth.
    velocity: Velocity,
    futures: Table<5>,
    lanes: Lanes,
    /// What [`Streams::has_back_ship`] has said of each square.
    back_ships: Table<3>,
    /// How often long streams have been run apart.
    pub passings: u64,
}

impl Streams {
    /// Lanes are counted in machine words, so only squares below this level have layers.
    pub const MAX_LEVEL: u32 = 50;
    fn new(velocity: Velocity, quota: &mut Quota) -> Result<Streams, Full> {
        Ok(Streams {
            velocity,
            futures: Table::new(quota)?,
            lanes: Lanes::new(quota)?,
            back_ships: Table::new(quota)?,
            passings: 0,
        })
    }

    fn free(self, quota: &mut Quota) {
        self.futures.free(quota);
        self.back_ships.free(quota);
        self.lanes.free(quota);
    }

    /// The future of the square of `level` that has these layers.
    pub fn future(
        &mut self,
        universe: &mut Universe,
        layers: Layers,
        level: u32,
        leap: Leap,
        cancel: &Cancel,
    ) -> Result<[Id; 2], Stop> {
        self.futures(universe, [layers], level, leap, cancel)
            .map(|[[first], [second]]| [first, second])
    }

    /// The futures of some squares, layer by layer. They are looked up together, so that the waits for memory overlap.
    fn futures<const N: usize>(
        &mut self,
        universe: &mut Universe,
        squares: [Layers; N],
        level: u32,
        leap: Leap,
        cancel: &Cancel,
    ) -> Result<[[Id; N]; 2], Stop> {
        let span = leap.span(level, universe.kernel());
        let key =
            |[first, second]: Layers| -> [u64; 4] { bytemuck::cast([span.ask(first).0, second]) };
        let asked = || squares.iter().copied().enumerate().filter(|it| it.1 != [[0; 4]; 2]);
        for (_, layers) in asked() {
            self.futures.prefetch(&key(layers));
            self.lanes.prefetch(layers);
        }
        let mut answers = [[0; N]; 2];
        for (at, layers) in asked() {
            let both = match self.futures.get(&key(layers)) {
                Some(known) => known,
                None => {
                    let new = bytemuck::cast(self.work_out(universe, layers, level, leap, cancel)?);
                    self.futures.insert(&key(layers), new, &mut universe.tables.quota)?;
                    universe.count(EFFORT);
                    new
                }
            };
            [answers[0][at], answers[1][at]] = bytemuck::cast(both);
        }
        Ok(answers)
    }

    fn work_out(
        &mut self,
        universe: &mut Universe,
        layers: Layers,
        level: u32,
        leap: Leap,
        cancel: &Cancel,
    ) -> Result<[Id; 2], Stop> {
        let height = level - universe.kernel().level;
        if universe.effort > universe.allowance {
            return Err(Stop::Spent);
        } else if height >= CHECKED_HEIGHT {
            cancel.check()?;
        }
        let is_sorted = height <= PLAIN_HEIGHT
            && layers[1] == [0; 4]
            && !self.has_back_ship(universe, layers[0], height)?;
        if is_sorted || self.are_apart(universe, layers, level)? {
            self.passings += u64::from(level >= LONG_PASSING && !layers.contains(&[0; 4]));
            let mut alone = |quad: Quad| match quad {
                [0, 0, 0, 0] => Ok(0),
                _ => universe.future(quad, level, leap, cancel),
            };
            return Ok([alone(layers[0])?, alone(layers[1])?]);
        } else if height == 1 {
            return Ok(self.run_leaves(universe, layers, leap.in_leaves(universe.kernel()))?);
        }
        let nines = layers.map(|quad| nine(universe.tables.sixteenths(quad)));
        let halfway = if leap.span(level, universe.kernel()) == Span::FULL {
            self.futures(universe, paired(nines), level - 1, leap, cancel)?
        } else {
            let mut middles = [[0; 9]; 2];
            for (id, &quad) in middles.as_flattened_mut().iter_mut().zip(nines.as_flattened()) {
                *id = middle(universe, quad, level - 1)?;
            }
            middles
        };
        let [first, second] =
            self.futures(universe, paired(halfway.each_ref().map(four)), level - 1, leap, cancel)?;
        let (Tables { branches, quota, .. }, mut ids) = (&mut universe.tables, [0; 2]);
        branches.intern_all(&bytemuck::cast::<_, [u64; 4]>([first, second]), &mut ids, quota)?;
        Ok(ids)
    }
    /// Whether a square has a ship that belongs in the second layer.
    fn has_back_ship(
        &mut self,
        universe: &mut Universe,
        quad: Quad,
        height: u32,
    ) -> Result<bool, Full> {
        let key: [u64; 2] = bytemuck::cast(quad);
        if let Some(known) = self.back_ships.get(&key) {
            return Ok(known != 0);
        }
        let mut has_back_ship = false;
        if height == 1 {
            let fliers =
                self.velocity.opposite().fliers(universe.kernel(), &rows(&universe.tables, quad));
            has_back_ship = Leaves::center(&fliers) != [0; 4];
        } else {
            for part in
                nine(universe.tables.sixteenths(quad)).into_iter().filter(|&it| it != [0; 4])
            {
                has_back_ship = has_back_ship || self.has_back_ship(universe, part, height - 1)?;
            }
        }
        self.back_ships.insert(&key, has_back_ship.into(), &mut universe.tables.quota)?;
        Ok(has_back_ship)
    }

    fn run_leaves(
        &self,
        universe: &mut Universe,
        layers: Layers,
        generations: u32,
    ) -> Result<[Id; 2], Full> {
        let [first, second] = layers.map(|quad| rows(&universe.tables, quad));
        let all: Rows = std::array::from_fn(|y| first[y] | second[y]);
        let end = universe.kernel().advance(&all, generations);
        let astray = ship::surroundings(&self.velocity.opposite().astray(universe.kernel(), &all));
        let layer =
            |flip: u32| Leaves::center(&std::array::from_fn(|y| end[y] & (astray[y] ^ flip)));
        let (Tables { leaves, quota, .. }, mut ids) = (&mut universe.tables, [0; 2]);
        leaves.intern_all([layer(0), layer(!0)].as_flattened(), &mut ids, quota).map(|()| ids)
    }
}

/// The square at the center of one of `level`.
fn middle(universe: &mut Universe, quad: Quad, level: u32) -> Result<Id, Full> {
    let is_of_leaves = level == universe.kernel().level + 1;
    let tables = &mut universe.tables;
    match is_of_leaves {
        _ if quad == [0; 4] => Ok(0),
        true => tables.leaves.intern(&Leaves::center(&rows(tables, quad)), &mut tables.quota),
        false => tables.join(center(tables.sixteenths(quad))),
    }
}

/// The cells of four leaves.
fn rows(tables: &Tables, quad: Quad) -> Rows {
    Leaves::rows(quad.map(|id| tables.leaves.get(id)))
}

/// Both layers of each of some squares.
fn paired<const N: usize>([firsts, seconds]: [[Quad; N]; 2]) -> [Layers; N] {
    std::array::from_fn(|at| [firsts[at], seconds[at]])
}
