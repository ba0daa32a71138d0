//! Populations, heat and volatility, gathered one phase at a time.

use cellarium_core::{Cell, Point, Rect, State};

use super::Classification;
use crate::space::{self, Motion};

/// With more changes than this in a period, only their places are kept.
const MAX_CHANGES: usize = 1 << 20;

/// The tallies over the phases seen so far.
#[derive(Default)]
pub(super) struct Activity {
    motion: Motion,
    previous: Vec<Cell>,
    /// The least, the greatest and the sum.
    populations: (u64, u64, u64),
    /// The box around all phases, and the greatest width and height of any.
    pub bounds: Option<Rect>,
    sides: (i64, i64),
    heat: u64,
    /// Where, when and to what the cells of a stationary pattern change.
    changes: Vec<(Point, u64, State)>,
    /// When there are more changes than this, they are cut down to one for each place.
    room: usize,
    is_abridged: bool,
}

impl Activity {
    pub fn new(motion: Motion) -> Activity {
        Activity { motion, populations: (u64::MAX, 0, 0), room: MAX_CHANGES, ..Activity::default() }
    }

    /// Takes in the phase at `age`. They come in order.
    pub fn add(&mut self, phase: &[Cell], age: u64) {
        let ((least, most, sum), count) = (self.populations, phase.len() as u64);
        self.populations = (least.min(count), most.max(count), sum + count);
        if let Some(bounds) = space::bounds(phase) {
            self.bounds = Some(self.bounds.map_or(bounds, |all| all.union(bounds)));
            self.sides = (self.sides.0.max(bounds.width), self.sides.1.max(bounds.height));
        }
        if age > 0 {
            self.compare(Point::ORIGIN, phase, age);
        }
        phase.clone_into(&mut self.previous);
    }

    fn compare(&mut self, shift: Point, phase: &[Cell], age: u64) {
        space::changes(&self.previous, shift, phase, |(at, state)| {
            self.heat += 1;
            if self.motion.shift == Point::ORIGIN {
                self.changes.push((at, age, state));
            }
        });
        if self.changes.len() > self.room {
            self.changes.sort_unstable();
            self.changes.dedup_by_key(|&mut (at, ..)| at);
            (self.is_abridged, self.room) = (true, self.room.max(2 * self.changes.len()));
        }
    }

    /// Fills in the record, once the period's last phase is in and `first` would be next.
    pub fn report(mut self, first: &[Cell], record: &mut Classification) {
        let Motion { period, shift } = self.motion;
        self.compare(-shift, first, 0);
        let (least, most, sum) = self.populations;
        (record.min_population, record.max_population) = (Some(least), Some(most));
        record.mean_population = Some(ratio(sum, period));
        record.heat = Some(ratio(self.heat, period));
        if shift != Point::ORIGIN {
            (record.width, record.height) = (Some(self.sides.0), Some(self.sides.1));
            return;
        }
        (record.width, record.height) = self.bounds.map(|all| (all.width, all.height)).unzip();

        self.changes.sort_unstable();
        let (mut rotor, mut stator, mut strict) = (0, first.len() as u64, 0);
        for history in self.changes.chunk_by(|a, b| a.0 == b.0) {
            rotor += 1;
            stator -= u64::from(first.binary_search_by_key(&history[0].0, |cell| cell.0).is_ok());
            strict += u64::from(!repeats_sooner(history, period));
        }
        (record.rotor, record.stator) = (Some(rotor), Some(stator));
        record.volatility = Some(ratio(rotor, rotor + stator));
        record.strict_volatility = (!self.is_abridged).then(|| ratio(strict, rotor + stator));
    }
}

/// Whether one cell's changes, in order of time, have a shorter period than `period`.
fn repeats_sooner(history: &[(Point, u64, State)], period: u64) -> bool {
    let divides =
        |&laps: &usize| history.len().is_multiple_of(laps) && period.is_multiple_of(laps as u64);
    (2..=history.len() / 2).filter(divides).any(|laps| {
        let mut pairs = history.iter().zip(&history[history.len() / laps..]);
        pairs.all(|(early, late)| early.1 + period / laps as u64 == late.1 && early.2 == late.2)
    })
}

/// A quotient, to four decimals.
fn ratio(part: u64, whole: u64) -> f64 {
    (part as f64 / whole.max(1) as f64 * 1e4).round() / 1e4
}
