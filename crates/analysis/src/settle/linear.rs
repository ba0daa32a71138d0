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

/// The population at each of the latest ticks, back to one that was missed.
#[derive(Default)]
pub(super) struct Series {
    populations: Vec<u64>,
    age: u64,
}

impl Series {
    /// Takes in the population at an `age` that is a multiple of [`TICK`].
    pub fn record(&mut self, age: u64, population: u64) {
        const MOST: usize = (MAX_SERIES / TICK) as usize;
        if std::mem::replace(&mut self.age, age) + TICK != age {
            self.populations.clear();
        } else if self.populations.len() == 2 * MOST {
            self.populations.drain(..MOST);
        }
        self.populations.push(population);
    }

    /// The least period over which the population has lately gained the same each time.
    pub fn period(&self) -> Option<u64> {
        const MIN_CHECKS: usize = 16;
        let (series, length) = (&self.populations, self.populations.len());
        let lately = (length / 2).min((self.age / TICK / 4) as usize);
        let needed = |lag: usize| {
            lately.saturating_sub(2 * lag).max(lag).max(MIN_CHECKS).min(length - 2 * lag)
        };
        // The longest period leaves a quarter of itself to be checked.
        let longest = length.saturating_sub(MIN_CHECKS) * 4 / 9;
        let rhythm = population::rhythm(series, Invariant::Gain, longest, needed)?;
        rhythm.rises(series).then_some(rhythm.lag as u64 * TICK)
    }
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
        let Some(map) = FrameMap::of(tracer.space, three, &mut room) else { continue };
        // A longer period would show the same nodes on the same courses. A later round may find them past the danger.
        if !map.only_stretches() {
            break;
        }
        let (sources, output, is_wick) = trails::explain(tracer, &map)?;
        let (shifts, cells) = (map.nodes().collect(), cells.to_vec());
        let growth = LinearGrowth { period, sources, output, is_wick, shifts, cells };
        return Ok(Some(growth).filter(|growth| !growth.sources.is_empty()));
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The period that is found in growth of period 400, at the ticks that are given.
    fn period(ticks: impl Iterator<Item = u64>) -> Option<u64> {
        let mut series = Series::default();
        ticks.for_each(|tick| series.record(tick * TICK, 3 * tick + (tick % 100).pow(3) % 101));
        series.period()
    }

    #[test]
    fn a_period_shows_in_two_and_a_half_of_itself_if_no_tick_is_missed() {
        assert_eq!(period(1..=250), Some(400));
        assert_eq!(period(1..=220), None);
        assert_eq!(period((1..=250).filter(|&tick| tick != 100)), None);
    }
}
