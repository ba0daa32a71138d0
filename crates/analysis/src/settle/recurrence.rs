//! Noticing that the whole pattern has come back, and proving it.

use std::hash::{BuildHasher, Hash};

use cellarium_core::{BigInt, Cell, Pattern, Point};
use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::Result;
use crate::metered::MeteredRun;
use crate::space::{Motion, Space};

/// The age at which each shape was last seen, by a hash that ignores its position.
pub(super) struct ShapeLog {
    space: Space,
    ages: HashMap<u64, u64>,
}

impl ShapeLog {
    pub fn new(space: Space) -> ShapeLog {
        ShapeLog { space, ages: HashMap::default() }
    }

    /// Notes a pattern by its cells, in any order, and says how long ago one like it was noted.
    pub fn note_cells(&mut self, cells: &[Cell], age: u64) -> Option<u64> {
        let least = cells.iter().map(|cell| cell.0).min().unwrap_or_default();
        let (anchor, hasher) = (self.space.anchor(least), foldhash::fast::FixedState::default());
        let hash = |&(at, state): &Cell| {
            let Point { x, y } = at - anchor;
            hasher.hash_one((x, y << 8 | i64::from(state)))
        };
        self.note(cells.iter().map(hash).fold(0, u64::wrapping_add), age)
    }

    /// The same for a pattern that is too large to list.
    pub fn note_tree(&mut self, pattern: &Pattern, age: u64) -> Option<u64> {
        let size = self.space.size;
        let place =
            pattern.bounds().map(|at| (size.width.map(|_| at.x), size.height.map(|_| at.y)));
        self.note((place, pattern.fingerprint()), age)
    }

    fn note(&mut self, likeness: impl Hash, age: u64) -> Option<u64> {
        let hash = FixedState::default().hash_one((likeness, age % self.space.beat));
        self.ages.insert(hash, age).map(|then| age - then).filter(|&span| span > 0)
    }
}

/// The pattern's least period, if that divides `span`. Otherwise the runner ends `span` further on.
pub(super) fn prove(runner: &mut MeteredRun, space: Space, span: u64) -> Result<Option<Motion>> {
    let (start, mut age) = (runner.pattern(), 0);
    for period in divisors(span).into_iter().filter(|period| period.is_multiple_of(space.tick)) {
        runner.step(period - age)?;
        age = period;
        if let Some(shift) = shift(space, &start, &runner.pattern(), period) {
            return Ok(Some(Motion { period, shift }));
        }
    }
    Ok(None)
}

/// The slide that takes `earlier` to `later` in so many `generations`, if there is one.
pub(crate) fn shift(
    space: Space,
    earlier: &Pattern,
    later: &Pattern,
    generations: u64,
) -> Option<Point> {
    let (Some(from), Some(to)) = (earlier.bounds(), later.bounds()) else {
        return (earlier.is_empty() && later.is_empty()).then_some(Point::ORIGIN);
    };
    let word = |difference: BigInt| i64::try_from(difference).ok();
    let shift = space.slide(Point::new(word(to.x - from.x)?, word(to.y - from.y)?));
    (space.allows(shift, generations) && earlier.shift(shift.x, shift.y) == *later).then_some(shift)
}

/// The numbers that divide `number`, from 1 up.
pub(super) fn divisors(number: u64) -> Vec<u64> {
    let small = (1..=number.isqrt()).filter(|&divisor| number.is_multiple_of(divisor));
    let mut all: Vec<u64> = small.flat_map(|divisor| [divisor, number / divisor]).collect();
    all.sort_unstable();
    all.dedup();
    all
}
