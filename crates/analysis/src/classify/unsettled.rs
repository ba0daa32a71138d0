//! What can still be said of a pattern that outlasts its budget on tiles.

use cellarium_core::Snapshot;
use cellarium_engine::Options;

use super::{Classification, Classifier, Form, Kind, replicator, speed};
use crate::Result;
use crate::budget::{Budget, EFFORT, Limit};
use crate::flight::Velocity;
use crate::leap::{self, Finding, LargeAsh, Survey};
use crate::metered::{MAX_LISTED, listed};
use crate::settle::{self, Fate, Settled};
use crate::space::Motion;

/// The most cells in a pattern that is tried as a replicator.
const MAX_REPLICATOR: u64 = 1 << 14;

/// What leaping adds to a record.
pub(super) enum Outcome {
    /// The pattern repeats from this snapshot on.
    Repeats(Snapshot, Motion),
    /// It has settled in some other way.
    Settles(Settled),
    /// It has settled from this snapshot on, and the record says how.
    Described(Snapshot),
    /// It has not, and the record says what it does instead.
    GoesOn,
}

impl Classification {
    /// Says which budget ran out, and at what age.
    pub(super) fn set_limit(&mut self, limit: Limit, age: u64) {
        self.detail = Some(super::exhausted(limit, age));
        self.lacked_memory = limit == Limit::Memory;
    }

    pub(super) fn set_growth(&mut self, exponent: Option<f64>, is_quadratic: bool) {
        self.kind = if exponent.is_some() { Kind::Growing } else { Kind::Unknown };
        self.exponent = exponent.map(|exponent| (exponent * 100.0).round() / 100.0);
        self.form = is_quadratic.then_some(Form::Quadratic);
    }
}

impl Classifier {
    /// Says so if the pattern is a replicator. The search may take a share of the budget's effort.
    pub(super) fn try_replicator(
        &mut self,
        start: &Snapshot,
        budget: Budget,
        record: &mut Classification,
    ) -> Result<bool> {
        let is_plane = self.tracer.space.size.is_unbounded();
        let Some(cells) = listed(&start.pattern, MAX_REPLICATOR).filter(|_| is_plane) else {
            return Ok(false);
        };
        let generation = self.tracer.space.generation(&start.generation);
        let Some(found) = replicator::find(&mut self.tracer, &cells, generation, budget)? else {
            return Ok(false);
        };
        let farthest = found
            .offsets
            .iter()
            .copied()
            .max_by_key(|at| (at.reach(), at.x, at.y))
            .unwrap_or_default();
        (record.kind, record.form, record.onset) =
            (Kind::Growing, Some(Form::Replicator), Some(found.onset));
        (record.period, record.dx, record.dy) =
            (Some(found.period.into()), Some(farthest.x.into()), Some(farthest.y.into()));
        let velocity = Velocity::new(farthest, found.period);
        (record.speed, record.direction) =
            Some(speed::describe(velocity, self.automaton().rule().lattice())).unzip();
        record.detail = Some(format!("it becomes {} copies in each period", found.offsets.len()));
        Ok(true)
    }

    /// Says what a survey shows of a pattern that may have at `most` so many cells. Tiles may have followed it to some age.
    pub(super) fn conclude(
        &mut self,
        mut survey: Survey,
        tiled_age: Option<u64>,
        most: u64,
        engine: &Options,
        record: &mut Classification,
    ) -> Result<Outcome> {
        let finding = leap::examine(&mut survey, tiled_age.unwrap_or(0))?;
        let age = survey.age();
        if tiled_age.is_none() {
            record.generations = age;
            record.detail = Some(format!(
                "not settled after {age} generations, and too large to follow cell by cell"
            ));
        }
        if survey.lacked_memory() {
            record.set_limit(Limit::Memory, age);
        }
        match finding {
            Finding::Repeats(first, motion) => {
                *record = Classification {
                    rule: record.rule.take(),
                    onset: Some(first.age),
                    ..Default::default()
                };
                record.generations = first.age + motion.period;
                return Ok(Outcome::Repeats(first.snapshot, motion));
            }
            Finding::StopsGrowing(look) => {
                record.set_growth(None, false);
                let budget =
                    Budget { effort: EFFORT / 4, ..Budget::new(None, most.min(MAX_LISTED)) };
                if look.snapshot.pattern.population() <= budget.population.into()
                    && look.age < 1 << 32
                {
                    survey.make_room();
                    let settled =
                        settle::settle(&mut self.tracer, &look.snapshot, &budget, engine)?;
                    if matches!(settled.fate, Fate::Unsettled { limit: Limit::Memory, .. }) {
                        record.set_limit(Limit::Memory, age);
                    }
                    if matches!(settled.fate, Fate::Parts(_) | Fate::Periodic(_)) {
                        *record = Classification { rule: record.rule.take(), ..Default::default() };
                        return Ok(Outcome::Settles(Settled {
                            age: look.age + settled.age,
                            jumps: true,
                            ..settled
                        }));
                    }
                }
                if let Some(LargeAsh { onset, period, bounds, age }) =
                    survey.large_ash(&mut self.tracer, &look)?
                {
                    let detail = format!(
                        "ships leave a stationary part of period {period}; the objects were not listed"
                    );
                    *record = Classification {
                        rule: record.rule.take(),
                        kind: Kind::Ash,
                        onset: Some(onset.age),
                        generations: age,
                        action: Some(bounds),
                        detail: Some(detail),
                        lacked_memory: record.lacked_memory,
                        ..Default::default()
                    };
                    return Ok(Outcome::Described(onset.snapshot));
                }
                if survey.lacked_memory() {
                    record.set_limit(Limit::Memory, age);
                }
            }
            Finding::Sawtooth(floor) => {
                record.set_growth(None, false);
                (record.kind, record.form) = (Kind::Growing, Some(Form::Sawtooth));
                record.detail = Some(format!("it keeps falling back to about {floor} cells"));
            }
            Finding::Grows { exponent, quadratic } => record.set_growth(Some(exponent), quadratic),
            Finding::Nothing => {}
        }
        Ok(Outcome::GoesOn)
    }
}
