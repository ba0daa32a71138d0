//! What every engine does.

use cellarium_core::{BigUint, Bounds, Pattern, Point, Rect, State};

use crate::{EngineKind, Error};

/// A way to run one pattern under one automaton.
pub trait Engine: Send {
    /// Which engine this is.
    fn kind(&self) -> EngineKind;

    /// The current generation.
    fn generation(&self) -> BigUint;

    /// Runs `generations` more. After an error it stands at some complete generation on the way.
    fn advance(&mut self, generations: &BigUint) -> Result<(), Error>;

    /// The current cells.
    fn pattern(&self) -> Pattern;

    /// The number of non-zero cells.
    fn population(&self) -> BigUint;

    /// The number of cells in each of the rule's `states`. That of 0 means nothing.
    fn counts(&self, states: usize) -> Vec<BigUint> {
        self.pattern().counts(states)
    }

    /// The smallest rectangle that holds every non-zero cell.
    fn bounds(&self) -> Option<Bounds>;

    /// Fills `states`, which has one entry for each cell of `view`, row by row.
    fn rasterize(&self, view: Rect, states: &mut [State]);

    /// Changes one cell, which the caller has checked against the automaton.
    fn set(&mut self, at: Point, state: State) -> Result<(), Error>;
}

/// A generation modulo 2^64, which is what draws go by.
pub(crate) fn low_word(generation: &BigUint) -> u64 {
    generation.iter_u64_digits().next().unwrap_or(0)
}
