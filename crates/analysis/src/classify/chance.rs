//! Patterns under a rule with chance.
//!
//! A repeat may be luck, and a part that keeps still may yet be struck. So the only ending that is
//! ever named is that the whole pattern has been [`absorbed`]: chance has no say in it any more.

use cellarium_core::Snapshot;
use cellarium_engine::{Options, World, absorbed};

use super::{Classification, Classifier, Kind, exhausted};
use crate::Result;
use crate::budget::{Budget, Limit};
use crate::metered::{MAX_LISTED, MeteredRun, listed};
use crate::population::Peaks;
use crate::space::{Lap, Motion};

/// Periods up to this long are looked for from the start, and longer ones as the run goes on.
const LEAST_PERIOD: u64 = 64;

/// The effort is checked this often in each doubling of the pattern's age.
const STEPS_PER_ROUND: u64 = 32;

impl Classifier {
    /// Fills in the record, and gives the pattern at its onset or where the run ended.
    pub(super) fn follow_chance(
        &mut self,
        start: &Snapshot,
        budget: &Budget,
        statistics: bool,
        record: &mut Classification,
    ) -> Result<Snapshot> {
        let mut engine = self.engine.clone();
        engine.cancel = self.tracer.cancel.clone();
        let mut run = MeteredRun::new(start, false, &engine)?;
        let (mut peaks, mut earlier, mut age) = (Peaks::new(run.count()), (0, start.clone()), 0);
        let mut limit = None;
        loop {
            let (now, longest) =
                (run.snapshot(), (age / 16).max(LEAST_PERIOD).min(budget.generations));
            record.generations = age;
            if let Some((period, shift)) = absorbed(&now, longest, &engine)? {
                // An earlier look may have been for shorter periods only.
                let from = if period > LEAST_PERIOD { (0, start.clone()) } else { earlier };
                let (onset, first) = onset(from, (age, now), period, &engine)?;
                record.onset = Some(onset);
                self.describe_absorbed(&first, Motion { period, shift }, statistics, record)?;
                return Ok(first);
            }
            if let Some(limit) = limit {
                let exponent = peaks.exponent().filter(|_| !self.tracer.space.size.is_finite());
                record.set_growth(exponent, false);
                record.detail =
                    Some(format!("chance may still change it: {}", exhausted(limit, age)));
                return Ok(now);
            }
            earlier = (age, now);
            let step = age / STEPS_PER_ROUND + 1;
            for _ in 0..STEPS_PER_ROUND {
                let step = step.min(budget.generations - age);
                run.step(step)?;
                age += step;
                let population = run.count();
                peaks.record(age, population);
                if population > budget.population {
                    limit = Some(Limit::Population(budget.population));
                } else if age == budget.generations || run.effort() > budget.effort {
                    limit = Some(Limit::Generations);
                }
                if limit.is_some() {
                    break;
                }
            }
        }
    }

    fn describe_absorbed(
        &mut self,
        first: &Snapshot,
        motion: Motion,
        statistics: bool,
        record: &mut Classification,
    ) -> Result<()> {
        if first.pattern.is_empty() && !self.tracer.space.fills {
            record.kind = Kind::Dies;
            return Ok(());
        }
        self.set_cycle(motion, record);
        let Some(cells) = listed(&first.pattern, MAX_LISTED / motion.period) else {
            record.detail = Some(super::TOO_LARGE.into());
            return Ok(());
        };
        let generation = self.tracer.space.generation(&first.generation);
        self.survey(Lap { cells: &cells, generation, motion }, statistics, record)
    }
}

/// The first age at which a pattern is absorbed, and the pattern then, by halving the time between an
/// age at which it was not known to be and one at which it is.
fn onset(
    mut before: (u64, Snapshot),
    mut after: (u64, Snapshot),
    period: u64,
    engine: &Options,
) -> Result<(u64, Snapshot)> {
    while before.0 < after.0 && absorbed(&before.1, period, engine)?.is_none() {
        let middle = before.0.midpoint(after.0 + 1);
        if middle == after.0 {
            return Ok(after);
        }
        let mut world = World::new(&before.1, engine)?;
        world.step(middle - before.0)?;
        let now = (middle, world.snapshot());
        let is_absorbed = absorbed(&now.1, period, engine)?.is_some();
        *(if is_absorbed { &mut after } else { &mut before }) = now;
    }
    Ok(before)
}
