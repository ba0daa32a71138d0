//! How far a pattern is followed. Nothing here depends on the clock or the machine.

/// Unless generations are asked for, a run ends when it has cost this much effort: about a second.
pub(crate) const EFFORT: u64 = 1 << 30;

/// What a run on tiles is allowed instead if it is unlikely to find more.
pub(crate) const DOUBTFUL_EFFORT: u64 = EFFORT / 3;

/// Ages stay far from the end of machine words.
const MAX_GENERATIONS: u64 = 1 << 50;

/// A run that is asked to be longer than this is given to whichever engine suits it.
const MAX_TILED: u64 = 1 << 16;

/// When to give up on a pattern.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// After this many generations.
    pub generations: u64,
    /// When it has more cells than this.
    pub population: u64,
    /// When it has cost this much: a measure that is the same on any machine, in units of very
    /// roughly a nanosecond.
    pub effort: u64,
}

/// The limit that ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Generations,
    Population(u64),
    Time,
    Memory,
}

impl Budget {
    /// So many generations at any cost or, if none are given, as many as the default effort buys.
    pub fn new(generations: Option<u64>, population: u64) -> Budget {
        let effort = if generations.is_some() { u64::MAX } else { EFFORT };
        Budget {
            generations: generations.unwrap_or(u64::MAX).min(MAX_GENERATIONS),
            population,
            effort,
        }
    }

    /// So many generations, with any number of cells.
    pub(crate) fn of_generations(generations: u64) -> Budget {
        Budget::new(Some(generations), u64::MAX)
    }

    /// Whether so many generations are granted, whatever they cost.
    pub(crate) fn covers(&self, generations: u64) -> bool {
        self.effort == u64::MAX && generations <= self.generations
    }

    pub(crate) fn jumps(&self) -> bool {
        self.covers(MAX_TILED + 1)
    }
}
