//! Working out all the answers of a rule by sums.

use cellarium_core::rule::{DiagramTooLarge, Results, Totals};
use cellarium_core::{Cancel, Point, State, Transition};
use foldhash::HashMap;
use mlua::Result;

use super::oracle::Oracle;
use crate::error::OrFault;

/// Why the answers were not all worked out.
pub(super) enum Stop {
    TooMany,
    Failed(mlua::Error),
}

impl From<DiagramTooLarge> for Stop {
    fn from(_: DiagramTooLarge) -> Stop {
        Stop::TooMany
    }
}

impl From<mlua::Error> for Stop {
    fn from(error: mlua::Error) -> Stop {
        Stop::Failed(error)
    }
}

impl Stop {
    /// The outcome of some work, which is `None` if there was too much of it.
    pub fn outcome<T>(work: std::result::Result<T, Stop>) -> Result<Option<T>> {
        match work {
            Ok(done) => Ok(Some(done)),
            Err(Stop::TooMany) => Ok(None),
            Err(Stop::Failed(error)) => Err(error),
        }
    }
}

/// The transition that answers with the numbers of the oracle's `results`; `None` if it would take too much.
pub(super) fn compile(
    oracle: &Oracle,
    neighbors: &[Point],
    results: &mut Results,
) -> Result<Option<Transition>> {
    // For one state of the cell: the sums that the function reads, and its answers by those alone.
    let (mut state, mut read, mut known) =
        (0, Vec::<usize>::new(), HashMap::<Vec<i64>, u16>::default());
    let mut key = Vec::new();
    let answer = |cell: State, sums: &[i64]| {
        if std::mem::replace(&mut state, cell) != cell {
            read.clear();
            known.clear();
        }
        key.clear();
        key.extend(read.iter().map(|&slot| sums[slot]));
        if let Some(&number) = known.get(&key) {
            return Ok(number);
        }
        if oracle.is_spent() || Cancel::poll().is_err() {
            return Err(Stop::TooMany);
        }
        let (odds, mut slots) = oracle.ask(cell, sums.iter().copied())?;
        let number = results.number(odds).or_fault()?;
        slots.retain(|slot| !read.contains(slot));
        if !slots.is_empty() {
            read.extend(slots);
            known.clear();
        } else if read.len() < sums.len() {
            known.insert(key.clone(), number);
        }
        Ok(number)
    };
    Stop::outcome(Totals::build(oracle.description.states, neighbors, &oracle.terms()?, answer))
}
