//! How far a pattern is followed. Nothing here depends on the clock or the machine.

use crate::space::Space;

/// The length of the first round.
const FIRST_ROUND: u64 = 16;

/// Unless generations are asked for, a run ends when it has cost this much effort.
pub(super) const EFFORT: u64 = 1 << 30;

/// Ages stay far from the end of machine words.
const MAX_GENERATIONS: u64 = 1 << 50;

/// A run that may be longer than this is given to whichever engine suits it.
const MAX_TILED: u64 = 1 << 16;

/// By default, a pattern may have this many cells, and eight for each that it starts with.
const POPULATION: u64 = 100_000;

/// The limits that were asked for. `None` is the default.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    pub generations: Option<u64>,
    pub population: Option<u64>,
}

/// The limit that ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Generations,
    Population(u64),
    Time,
    Memory,
}

/// The limits for one pattern.
pub(super) struct Allowance {
    pub generations: u64,
    pub population: u64,
    pub effort: u64,
}

impl Budget {
    pub(crate) fn jumps(&self) -> bool {
        self.generations.is_some_and(|generations| generations > MAX_TILED)
    }

    pub(super) fn of(&self, space: Space, population: u64) -> Allowance {
        let room = match space.size.is_finite() {
            true => u64::MAX,
            false => population.saturating_mul(8).saturating_add(POPULATION),
        };
        Allowance {
            generations: self.generations.map_or(MAX_GENERATIONS, |n| n.min(MAX_GENERATIONS)),
            population: self.population.unwrap_or(room),
            effort: if self.generations.is_some() { u64::MAX } else { EFFORT },
        }
    }
}

impl Allowance {
    /// The length of the round that starts at `age`.
    pub fn next_round(&self, age: u64) -> u64 {
        let (left, length) = (self.generations.saturating_sub(age), age.max(FIRST_ROUND));
        // A short last round would see little, so it joins the one before.
        if left <= length + length / 2 { left } else { length }
    }
}
