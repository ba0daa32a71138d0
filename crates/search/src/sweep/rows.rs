//! A sweep's records as rows for a query, with keys that say what lives in each rule.

use cellarium_analysis::classify::Classifier;
use cellarium_core::{Automaton, Snapshot};
use cellarium_engine as engine;
use cellarium_notation::pattern::apgcode;
use serde::Serialize;

use super::verdict::Endings;
use super::{Behavior, Record, Sweep};
use crate::error::{Error, Result};
use crate::objects;
use crate::query::{Detectors, Row, speed_value};

/// A rule's record and, if that is about soups, the keys that follow from what they left.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// What the sweep found.
    #[serde(flatten)]
    pub record: Record,
    #[serde(flatten)]
    inhabitants: Option<Inhabitants>,
}

#[derive(Clone, Debug, Serialize)]
struct Inhabitants {
    /// That of any oscillator or spaceship.
    highest_period: Option<u64>,
    top_speed: Option<String>,
    /// Those of the spaceships, fastest first.
    speeds: Vec<String>,
}

impl Sweep {
    /// A record with every key, for a [query](crate::query::Query::new).
    #[doc(hidden)]
    pub fn typical(&self) -> Finding {
        if !self.options.runs_soups() {
            return Finding {
                record: Record::Pattern(Box::new(objects::typical())),
                inhabitants: None,
            };
        }
        let (highest_period, top_speed, speeds) = (Some(4), Some("c/4".into()), vec!["c/4".into()]);
        let record = Record::Soups(Endings::default().behavior("B3/S23".into()));
        Finding { record, inhabitants: Some(Inhabitants { highest_period, top_speed, speeds }) }
    }

    /// The row of what [`run`](Sweep::run) has given for one rule.
    #[doc(hidden)]
    pub fn row(
        &self,
        mut record: Record,
        start: Snapshot,
        detectors: &Detectors,
        engine: &engine::Options,
    ) -> Result<Row<Finding>, Error> {
        let engine = &engine.per_thread();
        match &mut record {
            Record::Pattern(found) => {
                let detected = engine.cancel.govern(|| detectors.detect(found, &start, engine));
                let detected =
                    detected.map_err(|cause| Error::Detector(cause).at(&start.automaton))?;
                Ok(Row { detected, ..Row::new(Finding { record, inhabitants: None }, Some(start)) })
            }
            Record::Soups(behavior) => {
                let inhabitants = Some(Inhabitants::of(behavior, &start.automaton, engine)?);
                let mut budgets = self.options.budgets();
                budgets.generations = Some(self.budget.generations.into());
                if !start.automaton.topology().size().is_finite() {
                    budgets.population = Some(self.budget.population.into());
                }
                detectors.row(Finding { record, inhabitants }, Some(start), &budgets, engine)
            }
        }
    }
}

impl Inhabitants {
    fn of(
        behavior: &Behavior,
        automaton: &Automaton,
        engine: &engine::Options,
    ) -> Result<Inhabitants> {
        let codes = behavior.oscillators.iter().chain(&behavior.spaceships);
        let highest_period =
            codes.filter_map(|code| Some(apgcode::stated(code.as_bytes())?.period)).max();
        let mut speeds: Vec<String> = Vec::new();
        if !behavior.spaceships.is_empty() {
            let mut classifier = Classifier::new(automaton, engine)?;
            for mut ship in
                behavior.spaceships.iter().filter_map(|code| objects::decode(code, automaton))
            {
                ship.center_if_outside();
                // An apgcode may turn a ship so that it no longer fits its tube.
                if ship.check().is_ok() {
                    speeds.extend(
                        classifier
                            .classify(&ship, &objects::without_statistics(), &engine.cancel)?
                            .0
                            .speed,
                    );
                }
            }
        }
        let value = |speed: &String| speed_value(speed).unwrap_or(0.0);
        speeds.sort_by(|a, b| value(b).total_cmp(&value(a)).then(b.cmp(a)));
        speeds.dedup();
        Ok(Inhabitants { highest_period, top_speed: speeds.first().cloned(), speeds })
    }
}
