//! Recognizing linear growth.
//!
//! Seen once every period, such a pattern is a diagram of nodes that move steadily, joined by
//! trails that get longer. Around a node, the pattern looks the same in the node's own frame
//! only. Along a trail it looks the same in the frames of both ends:
//!
//! ```text
//!     gun              stream               first glider
//!    [ 0 ] . . . . . [ 0, g ] . . . . . . . [ g ]  -->
//! ```
//!
//! So we cut the plane into tiles and find, for each, the shifts under which it and its
//! surroundings are the same in three snapshots. If every tile has one, and no node is heading
//! for anything, the diagram only ever stretches.

use cellarium_core::{Cell, Point};
use num_integer::Integer;

use super::frames::{FrameMap, Snapshots};
use super::trails::{self, Emitter};
use crate::Result;
use crate::budget::EFFORT;
use crate::catalog::ObjectCounts;
use crate::cycle::Tracer;
use crate::population::{self, Invariant};
use crate::space;

/// The generations between samples of the population.
pub(super) const TICK: u64 = 4;

/// The population is sampled for at most this many generations of a round.
pub(super) const MAX_SERIES: u64 = 1 << 18;

/// The period of the cells may be up to this many times that of the population.
const MAX_MULTIPLE: u64 = 12;

/// The most cells that are compared in trying shifts, for one round.
const MAX_COMPARED: usize = 1 << 22;

/// A pattern that grows linearly.
#[derive(Debug)]
pub(crate) struct LinearGrowth {
    /// The generations in which every node comes back.
    pub period: u64,
    /// The guns and puffers. Those of one velocity count as one.
    pub sources: Vec<Emitter>,
    /// What they make together in that period, if it comes as separate objects.
    pub output: Option<ObjectCounts>,
    /// Whether what they make is instead one unbroken wick.
    pub is_wick: bool,
    /// The shifts of the nodes in that period.
    shifts: Vec<Point>,
    cells: Vec<Cell>,
}

impl LinearGrowth {
    /// Whether all `cells`, from `earlier` generations before the diagram's `generation`, are
    /// already where they will be in the frame of some node.
    pub(super) fn foretells(
        &self,
        tracer: &mut Tracer,
        generation: u64,
        cells: &[Cell],
        earlier: u64,
    ) -> Result<bool> {
        let laps = earlier.div_ceil(self.period);
        let later = tracer.advance(&self.cells, generation, laps * self.period - earlier)?;
        let stays = |&(at, state): &Cell| {
            let moved = |&shift: &Point| (at + space::scale(shift, laps as i64), state);
            self.shifts.iter().any(|shift| later.binary_search(&moved(shift)).is_ok())
        };
        Ok(cells.iter().all(stays))
    }
}

/// The least period over which the end of a `series` of populations gains the same each time.
pub(super) fn population_period(series: &[u64]) -> Option<u64> {
    const MIN_CHECKS: usize = 16;
    let length = series.len();
    let needed = |lag: usize| {
        (length / 2).saturating_sub(2 * lag).max(lag).max(MIN_CHECKS).min(length - 2 * lag)
    };
    let rhythm =
        population::rhythm(series, Invariant::Gain, length.saturating_sub(MIN_CHECKS) / 2, needed)?;
    rhythm.rises(series).then_some(rhythm.lag as u64 * TICK)
}

/// The diagram of `cells`, if they have one whose period is a multiple of `step` and at most `limit`.
pub(super) fn find(
    tracer: &mut Tracer,
    cells: &[Cell],
    generation: u64,
    step: u64,
    limit: u64,
) -> Result<Option<LinearGrowth>> {
    let (mut snapshots, spent) = (vec![cells.to_vec()], tracer.effort());
    let (mut room, step) = (MAX_COMPARED, step.lcm(&tracer.space.beat));
    for multiple in (1..=MAX_MULTIPLE).take_while(|multiple| 2 * multiple * step <= limit) {
        if tracer.effort() - spent > EFFORT / 2 {
            break;
        }
        for _ in 0..2 {
            snapshots.push(tracer.advance(&snapshots[snapshots.len() - 1], generation, step)?);
        }
        let [before, now, after] = [0, 1, 2].map(|lap| &snapshots[(lap * multiple) as usize][..]);
        let period = multiple * step;
        let three = Snapshots { before, now, after, generation, period };
        let map = FrameMap::of(tracer.space, three, &mut room);
        if let Some(map) = map.filter(FrameMap::only_stretches) {
            let (sources, output) = trails::explain(tracer, &map)?;
            let (shifts, cells) = (map.nodes().collect(), cells.to_vec());
            let is_wick = output.is_none() && trails::is_wick(tracer.space, &map);
            let growth = LinearGrowth { period, sources, output, is_wick, shifts, cells };
            return Ok(Some(growth).filter(|growth| !growth.sources.is_empty()));
        }
    }
    Ok(None)
}
