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
    let (mut phases, mut kept) = (Vec::<Vec<Cell>>::new(), 0);
    let most = (budget.effort / CELL_EFFORT / 4).clamp(1 << 19, MAX_CELLS);
    tracer.follow(cells, generation, |phase| {
        phases.push(phase.to_vec());
        kept += phase.len() as u64;
        kept < most && phases.len() as u64 <= budget.generations.min(MAX_GENERATIONS)
    })?;
    let space = tracer.space;
    let at = |onset: usize, period: usize| {
        let unit = &phases[onset];
        let copies = |laps: usize| {
            copies(space, unit, phases.get(onset + laps * period)?, (laps * period) as u64)
        };
        let is_multiple = |laps: usize| {
            phases
                .get(onset + laps * period)
                .is_some_and(|it| it.len() == phases[onset + period].len())
        };
        let base =
            [2, 3].into_iter().find(|&base| is_multiple(base) && is_multiple(base * base))?;
        let offsets = copies(1).filter(|all| all.len() > 1)?;
        let is_scaled = |laps: usize| {
            copies(laps).is_some_and(|far| {
                far.into_iter().eq(offsets.iter().map(|&it| space::scale(it, laps as i64)))
            })
        };
        let mut powers = (1..)
            .map(|power| base.pow(power))
            .take_while(|laps| onset + laps * period < phases.len());
        powers.all(is_scaled).then_some(Replicator {
            onset: onset as u64,
            period: period as u64,
            offsets,
        })
    };
    let mut onsets =
        (0..=phases.len() / 8).filter(|&onset| !space.is_early(generation + onset as u64));
    Ok(onsets.find_map(|onset| (1..=phases.len() / 4).find_map(|period| at(onset, period))))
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
