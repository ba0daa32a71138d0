//! Deciding when layers pay, and for which ships.
//!
//! Each time that the effort has doubled, some of the squares that were asked about are taken apart. If two in five are nothing but ships
//! that fly both ways along one line, that is what the work is going into. Nothing is known of the rule beforehand.
//!
//! That is only evidence. So layers are dropped again if they do not keep up with the pace before them.

use std::collections::BTreeMap;

use super::ship::{Velocity, inner};
use super::{Streams, rows};
use crate::hashlife::leaves::Rows;
use crate::hashlife::squares::{Id, LEAF, Quad};
use crate::hashlife::tables::Tables;
use crate::hashlife::universe::Universe;

/// The first look comes after this much effort, some ten milliseconds. A look takes one or two.
const FIRST_LOOK: u64 = 1 << 17;

/// The squares in a look, and the most windows of four leaves that are taken from each.
const SAMPLES: usize = 128;
const WINDOWS: usize = 16;

/// So many of them must be passing streams. The share of those grows as a run goes on.
const ENOUGH: usize = SAMPLES * 2 / 5;

/// With layers, the run's effort for each generation may get this many times what it was. They start with nothing learned,
/// and a leap counts only when it is finished.
const SLOWEST: f64 = 4.5;

/// After they have failed, the effort must grow this many times before the next look.
const PAUSE: u64 = 8;

pub(in crate::hashlife) struct StreamWatch {
    /// Present while layers are used.
    pub streams: Option<Streams>,
    /// The effort after which to look again.
    pub next_look: u64,
    /// The passings by the last look.
    passings: u64,
    /// The generations of all finished leaps, and the effort for each when layers were started.
    pub generations: f64,
    pace: f64,
}

impl StreamWatch {
    pub fn new() -> StreamWatch {
        StreamWatch {
            streams: None,
            next_look: FIRST_LOOK,
            passings: 0,
            generations: 0.0,
            pace: f64::INFINITY,
        }
    }

    /// If a look is due, starts to use layers, or stops if they are slow or no streams have passed since the last.
    pub fn look(&mut self, universe: &mut Universe) {
        if universe.effort <= self.next_look {
            return;
        }
        self.next_look = 2 * universe.effort;
        let pace = universe.effort as f64 / self.generations;
        match &self.streams {
            _ if !universe.kernel().is_plain() => self.next_look = u64::MAX,
            None => {
                self.pace = pace;
                self.start(passing_ships(universe), universe);
            }
            Some(streams) if streams.passings > self.passings && pace <= SLOWEST * self.pace => {
                self.passings = streams.passings;
            }
            Some(_) => {
                self.stop(universe);
                self.next_look = PAUSE * universe.effort;
            }
        }
    }
    /// Drops what is known of layered squares, before a collection.
    pub fn forget(&mut self, universe: &mut Universe) {
        let velocity = self.streams.as_ref().map(|it| it.velocity);
        self.stop(universe);
        self.start(velocity, universe);
    }

    /// Stops using layers for good, and says whether they were in use.
    pub fn give_up(&mut self, universe: &mut Universe) -> bool {
        self.next_look = u64::MAX;
        self.stop(universe)
    }
    /// Uses layers for ships of this velocity, if there is one and the rule and the memory allow.
    pub fn start(&mut self, velocity: Option<Velocity>, universe: &mut Universe) {
        self.passings = 0;
        let velocity = velocity.filter(|_| universe.kernel().is_plain());
        self.streams = velocity.and_then(|it| Streams::new(it, &mut universe.tables.quota).ok());
    }

    fn stop(&mut self, universe: &mut Universe) -> bool {
        self.streams.take().map(|streams| streams.free(&mut universe.tables.quota)).is_some()
    }
}

/// The velocity of the commonest ships in some squares of the memo, if they pass each other in enough of those.
fn passing_ships(universe: &Universe) -> Option<Velocity> {
    let (kernel, tables) = (universe.kernel(), &universe.tables);
    // Entries lie in the order of their hashes, so the first are a fair sample.
    let samples: Vec<Vec<Quad>> =
        tables.memo.entries().take(SAMPLES).map(|it| windows(tables, it.question.quad())).collect();
    let mut votes = BTreeMap::new();
    for &leaf in samples.iter().flatten().flatten().filter(|&&leaf| leaf != 0) {
        if let Some(velocity) = Velocity::of(kernel, tables.leaves.get(leaf)) {
            *votes.entry(velocity.max(velocity.opposite())).or_insert(0) += 1;
        }
    }
    let (velocity, _) = votes.into_iter().max_by_key(|&(_, count)| count)?;
    let is_passing = |windows: &&Vec<Quad>| {
        let count = |pick: &dyn Fn(&Rows) -> Rows| -> u32 {
            windows.iter().flat_map(|&quad| pick(&rows(tables, quad))).map(u32::count_ones).sum()
        };
        let [forth, back] =
            [velocity, velocity.opposite()].map(|it| count(&|rows| it.fliers(kernel, rows)));
        forth.min(back) > 0
            && 16 * (forth + back) >= 15 * count(&|rows| inner(rows, velocity.period))
    };
    (samples.iter().filter(is_passing).count() >= ENOUGH).then_some(velocity)
}

/// The first few squares of four leaves in a square that are not empty.
fn windows(tables: &Tables, square: Quad) -> Vec<Quad> {
    let (mut open, mut windows) = (vec![square], Vec::new());
    while let Some(quad) = open.pop().filter(|_| windows.len() < WINDOWS) {
        match quad.into_iter().fold(0, Id::max) {
            0 => {}
            LEAF.. => windows.push(quad),
            _ => open.extend(tables.sixteenths(quad)),
        }
    }
    windows
}
