//! Noticing that the whole pattern has come back, and proving it.

use std::hash::{BuildHasher, Hash};

use cellarium_core::{BigInt, Pattern, Point};
use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::Result;
use crate::metered::{MeteredRun, Rows};
use crate::space::{self, Motion, Space};

/// The age at which each shape was last seen, by a hash that ignores its position.
pub(super) struct ShapeLog {
    space: Space,
    ages: HashMap<u64, u64>,
}

impl ShapeLog {
    pub fn new(space: Space) -> ShapeLog {
        ShapeLog { space, ages: HashMap::default() }
    }

    /// Notes a pattern by its rows, and says how long ago one like it was noted. Its `first` cell in reading
    /// order matters only if it can move.
    pub fn note_rows(&mut self, rows: &Rows, first: Point, age: u64) -> Result<Option<u64>> {
        let (anchor, hasher) = (self.space.anchor(first), foldhash::fast::FixedState::default());
        // Each word of each plane has a random weight, so the sum is the same however the rows are cut into pieces.
        let mut sum = 0u128;
        rows.each(|start, planes| {
            for (plane, &bits) in (0..).zip(planes) {
                for (Point { x, y }, word) in space::words(start - anchor, bits) {
                    let weight = hasher.hash_one((x + plane, y));
                    sum = sum.wrapping_add(u128::from(weight) * u128::from(word));
                }
            }
        })?;
        Ok(self.note(sum, age))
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

#[cfg(test)]
mod tests {
    use cellarium_core::{Automaton, Rect, Rule, Snapshot};
    use cellarium_engine::Tiles;

    use super::*;

    #[test]
    fn a_shape_is_known_again_wherever_its_rows_are_cut() {
        let is_alive = |at: &Point| (at.x * at.x + 3 * at.y) % 7 < 3;
        let shape: Pattern =
            Rect::new(0, 0, 150, 9).points().filter(is_alive).map(|at| (at, 1)).collect();
        let life: Automaton = Rule::life().into();
        let mut log = ShapeLog::new(Space::of(&life));
        for age in 0..70 {
            let first = Point::new(age as i64 - 35, 1 - age as i64);
            let moved = shape.shift(first.x, first.y);
            let tiles =
                Tiles::new(&Snapshot::new(life.clone(), moved.clone()), &Default::default())
                    .unwrap();
            let rows = if age % 2 == 0 { Rows::Tiles(&tiles) } else { Rows::Tree(moved) };
            assert_eq!(log.note_rows(&rows, first, age).unwrap(), (age > 0).then_some(1));
        }
        let more = shape.union(&[(Point::new(63, 20), 1)].into_iter().collect());
        assert_eq!(log.note_rows(&Rows::Tree(more), Point::ORIGIN, 70).unwrap(), None);
        for (age, states) in (71..).zip([[1, 2], [2, 1], [3, 1], [1, 3], [2, 2]]) {
            let pair = (0..).zip(states).map(|(x, state)| (Point::new(x, 0), state)).collect();
            assert_eq!(log.note_rows(&Rows::Tree(pair), Point::ORIGIN, age).unwrap(), None);
        }
    }
}
