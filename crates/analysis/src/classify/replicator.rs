//! Recognizing a pattern that makes copies of itself.
//!
//! After its period, a replicator has become copies at some offsets. Where copies meet they cancel, so after
//! twice as long only those at twice the offsets are left, and after four times as long those at four times.
//! Under a few rules it takes three to cancel, and the same holds of three and nine times.

use cellarium_core::{Cell, Point};

use crate::cycle::Tracer;
use crate::metered::CELL_EFFORT;
use crate::space::{self, Space};
use crate::{Budget, Result};

/// The pattern is followed for at most this many generations, and may take up to an eighth of them to become one.
const MAX_GENERATIONS: u64 = 1 << 11;

/// The most cells, over all generations, that are kept.
const MAX_CELLS: u64 = 1 << 21;

pub(super) struct Replicator {
    pub onset: u64,
    pub period: u64,
    /// Where its copies are after a period, in reading order.
    pub offsets: Vec<Point>,
}

/// What `cells`, which are in reading order, become, if that is a replicator.
pub(super) fn find(
    tracer: &mut Tracer,
    cells: &[Cell],
    generation: u64,
    budget: Budget,
) -> Result<Option<Replicator>> {
    let (mut populations, mut kept) = (Vec::new(), 0);
    let most = (budget.effort / CELL_EFFORT / 4).clamp(1 << 19, MAX_CELLS);
    tracer.follow_population(cells, generation, |population| {
        populations.push(population);
        kept += population;
        kept < most && populations.len() as u64 <= budget.generations.min(MAX_GENERATIONS)
    })?;
    let (space, length) = (tracer.space, populations.len());
    // How many copies it takes to cancel, if the populations are those of a replicator.
    let base = |onset: usize, period: usize| {
        let (one, all) = (populations[onset], *populations.get(onset + period)?);
        let is_again = |laps: usize| populations.get(onset + laps * period) == Some(&all);
        let is_copied = all > one && all.is_multiple_of(one);
        [2, 3].into_iter().find(|&base| is_copied && is_again(base) && is_again(base * base))
    };
    let mut candidates = (0..=length / 8)
        .filter(|&onset| !space.is_early(generation + onset as u64))
        .flat_map(|onset| (1..=length / 4).map(move |period| (onset, period)))
        .filter_map(|(onset, period)| Some((onset, period, base(onset, period)?)))
        .peekable();
    if candidates.peek().is_none() {
        return Ok(None);
    }

    let mut phases = Vec::new();
    tracer.follow(cells, generation, |phase| {
        phases.push(phase.to_vec());
        phases.len() < length
    })?;
    Ok(candidates.find_map(|(onset, period, base)| {
        let copies = |laps: usize| {
            copies(space, &phases[onset], &phases[onset + laps * period], (laps * period) as u64)
        };
        let offsets = copies(1)?;
        let is_scaled = |laps: usize| {
            copies(laps).is_some_and(|far| {
                far.into_iter().eq(offsets.iter().map(|&it| space::scale(it, laps as i64)))
            })
        };
        let mut powers =
            (1..).map(|power| base.pow(power)).take_while(|laps| onset + laps * period < length);
        let (onset, period) = (onset as u64, period as u64);
        powers.all(is_scaled).then_some(Replicator { onset, period, offsets })
    }))
}

/// The offsets of the copies of `unit` that make up `whole`, which is so many `generations` later.
fn copies(space: Space, unit: &[Cell], whole: &[Cell], generations: u64) -> Option<Vec<Point>> {
    if unit.is_empty() || !whole.len().is_multiple_of(unit.len()) {
        return None;
    }
    let (mut is_taken, mut offsets) = (vec![false; whole.len()], Vec::new());
    // The first cell that is left must be the first of a copy.
    for first in 0..whole.len() {
        if is_taken[first] {
            continue;
        }
        let offset =
            Some(whole[first].0 - unit[0].0).filter(|&it| space.allows(it, generations))?;
        for &(at, state) in unit {
            let index =
                whole.binary_search(&(at + offset, state)).ok().filter(|&it| !is_taken[it])?;
            is_taken[index] = true;
        }
        offsets.push(offset);
    }
    Some(offsets)
}
