//! Deciding when layers pay, and for which ships.
//!
//! Each time that the effort has doubled, some of the squares that were asked about are taken apart. If a quarter of
//! them, and half of the large ones, are nothing but ships that fly both ways along one line, then the work is going into
//! long streams. Nothing is known of the rule beforehand.
//!
//! That is only evidence. So layers are dropped again if they do not keep up with the pace before them.

use std::collections::BTreeMap;

use super::ship::{Velocity, inner};
use super::{Streams, rows};
use crate::hashlife::future::nine;
use crate::hashlife::leaves::Rows;
use crate::hashlife::pages::hash;
use crate::hashlife::squares::{LEAF, Quad};
use crate::hashlife::tables::Tables;
use crate::hashlife::universe::Universe;

/// The first look comes after this much effort, some ten milliseconds. A look takes one or two.
const FIRST_LOOK: u64 = 1 << 17;

/// The squares in a sample, and the most windows of four leaves that are taken from each.
const SAMPLES: usize = 64;
const WINDOWS: usize = 16;

/// Large squares are looked for among one answer in so many.
const SCANNED: u64 = 64;

/// A large square is this many levels above the leaves: 2,048 cells wide. Streams that pass only in smaller ones, as in a
/// sieve of primes, run faster without layers.
const LARGE_HEIGHT: u32 = 7;

/// Past this effort a trial that fails is dear, so three quarters of the large squares must be passing streams.
const LATE: u64 = 3 << 20;

/// With layers, the run's effort for each generation may get this many times what it was. It is under 2, so they are dropped
/// if the effort doubles before they finish a leap.
const SLOWEST: f64 = 1.8;

/// They start with nothing learned, and get this much more effort before they are first judged.
const LEARNING: u64 = 1 << 20;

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
                self.next_look += if self.streams.is_some() { LEARNING } else { 0 };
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

/// The velocity of the commonest ships, if they pass each other in enough of the memo's squares.
fn passing_ships(universe: &Universe) -> Option<Velocity> {
    let (kernel, tables) = (universe.kernel(), &universe.tables);
    // Entries lie in the order of their hashes, so the first are a fair sample.
    let asked = || {
        tables
            .memo
            .entries()
            .map(|entry| entry.question.quad())
            .take((universe.effort / SCANNED) as usize)
    };
    let large = asked().filter(|&square| is_large(tables, square)).take(SAMPLES);
    let large: Vec<_> = large.map(|square| windows(tables, square)).collect();
    let mut votes = BTreeMap::new();
    for &leaf in large.iter().flatten().flatten().filter(|&&leaf| leaf != 0) {
        if let Some(velocity) = Velocity::of(kernel, tables.leaves.get(leaf)) {
            *votes.entry(velocity.max(velocity.opposite())).or_insert(0) += 1;
        }
    }
    let (velocity, _) = votes.into_iter().max_by_key(|&(_, count)| count)?;
    let is_passing = |windows: &Vec<Quad>| {
        let count = |pick: &dyn Fn(&Rows) -> Rows| -> u32 {
            windows.iter().flat_map(|&quad| pick(&rows(tables, quad))).map(u32::count_ones).sum()
        };
        let [forth, back] =
            [velocity, velocity.opposite()].map(|it| count(&|rows| it.fliers(kernel, rows)));
        forth.min(back) > 0
            && 16 * (forth + back) >= 15 * count(&|rows| inner(rows, velocity.period))
    };
    let any = asked().take(SAMPLES).map(|square| windows(tables, square));
    let quarters = if universe.effort < LATE { 2 } else { 3 };
    (4 * large.iter().filter(|it| is_passing(it)).count()
        >= quarters * large.len().max(SAMPLES / 4)
        && 4 * any.filter(is_passing).count() >= SAMPLES)
        .then_some(velocity)
}

fn is_large(tables: &Tables, square: Quad) -> bool {
    let below = |quad: Quad, _| {
        let id = quad.into_iter().max().filter(|id| (1..LEAF).contains(id))?;
        Some(tables.branches.quarters(id))
    };
    (1..LARGE_HEIGHT).try_fold(square, below).is_some()
}

/// A few of the squares of four leaves in a square, from all over it. None is empty. They may overlap, so that no stream
/// keeps to their rims.
fn windows(tables: &Tables, square: Quad) -> Vec<Quad> {
    let mut squares = vec![square];
    while squares.as_flattened().iter().any(|id| (1..LEAF).contains(id)) {
        squares = squares.into_iter().flat_map(|quad| nine(tables.sixteenths(quad))).collect();
        squares.retain(|&quad| quad != [0; 4]);
        squares.sort_by_key(|&quad| hash(&bytemuck::cast::<_, [u64; 2]>(quad)));
        squares.dedup();
        squares.truncate(WINDOWS);
    }
    squares
}
