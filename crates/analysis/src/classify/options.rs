//! How hard to try.

use std::time::Duration;

use cellarium_core::{Cancel, Integer};
use cellarium_engine::EngineKind;
use serde::{Deserialize, Serialize};

use super::Error;
use crate::settle::Budget;

/// The budgets for one pattern. The defaults give the same answers on any machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The most generations to run. By default, as many as a fixed amount of work buys: millions
    /// for a small pattern.
    pub generations: Option<Integer>,
    /// The most cells to allow. By default 100,000 and eight for each at the start, or any number
    /// on a finite grid.
    pub population: Option<Integer>,
    /// The most seconds to take, counting any loading. By default there is no limit.
    pub time: Option<f64>,
    /// Whether to work out the statistics and rule ranges of periodic patterns.
    pub statistics: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { generations: None, population: None, time: None, statistics: true }
    }
}

impl Options {
    pub(crate) fn budget(&self) -> Result<Budget, Error> {
        let count = |limit: &Option<Integer>, name| match limit.as_ref().map(Integer::to_count) {
            Some(None) => Err(Error::Budget(name)),
            count => Ok(count.flatten().map(|count| count.try_into().unwrap_or(u64::MAX))),
        };
        let generations = count(&self.generations, "generations")?;
        Ok(Budget { generations, population: count(&self.population, "population")? })
    }

    /// `cancel`, which also stops when the time is up, counting from now.
    #[doc(hidden)]
    pub fn deadline(&self, cancel: &Cancel) -> Result<Cancel, Error> {
        let duration = |seconds: f64| match seconds >= 0.0 {
            true => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
            false => Err(Error::Budget("time")),
        };
        Ok(self
            .time
            .map(duration)
            .transpose()?
            .map_or_else(|| cancel.clone(), |time| cancel.after(time)))
    }

    /// A warning, if the choice of `engine` has no effect under these budgets.
    #[doc(hidden)]
    pub fn ignores(&self, engine: EngineKind) -> Option<String> {
        let jumps = self.budget().is_ok_and(|budget| budget.jumps());
        crate::ignored_engine("classifying for up to 65,536 generations", engine).filter(|_| !jumps)
    }
}
