//! How hard to try.

use std::time::Duration;

use cellarium_core::{Cancel, Integer, Snapshot};
use cellarium_engine::EngineKind;
use serde::{Deserialize, Serialize};

use super::Error;
use crate::Budget;

/// By default, a pattern may have this many cells, and eight for each that it starts with.
const POPULATION: u64 = 100_000;

/// The budgets for one pattern. The defaults give the same answers on any machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "clap", derive(clap::Args), group(skip), command(about = None, long_about = None, next_help_heading = "Budgets"))]
#[non_exhaustive]
pub struct Options {
    /// The most generations to run. By default, as many as a fixed amount of work buys: millions
    /// for a small pattern.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "N", value_parser = Integer::parse_count))]
    pub generations: Option<Integer>,
    /// The most cells to allow. By default 100,000 and eight for each at the start, or any number
    /// on a finite grid.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = Integer::parse_count))]
    pub population: Option<Integer>,
    /// The most seconds to take, counting any loading. It makes answers depend on the machine.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS", value_parser = seconds))]
    pub time: Option<f64>,
    /// Whether to work out the statistics and rule ranges of periodic patterns.
    #[cfg_attr(feature = "clap", arg(skip = true))]
    pub statistics: bool,
    /// Give the smallest and the largest rule in which the first N generations are the same, whatever the pattern is.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = Integer::parse_u64, help_heading = "Options"))]
    pub rule_range: Option<u64>,
    /// Whether a pattern that outlasts the default budget is followed on by HashLife.
    #[doc(hidden)]
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip = true))]
    pub leaps: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            generations: None,
            population: None,
            time: None,
            statistics: true,
            rule_range: None,
            leaps: true,
        }
    }
}

impl Options {
    /// Fails if a budget makes no sense.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Error> {
        self.budget(&Snapshot::default()).and(self.deadline(&Cancel::default())).map(drop)
    }

    pub(crate) fn budget(&self, start: &Snapshot) -> Result<Budget, Error> {
        let room = || match start.automaton.topology().size().is_finite() {
            true => u64::MAX,
            false => (start.pattern.population() * 8u8 + POPULATION).try_into().unwrap_or(u64::MAX),
        };
        let population = count(&self.population, "population")?.unwrap_or_else(room);
        Ok(Budget::new(count(&self.generations, "generations")?, population))
    }

    /// `cancel`, which also stops when the time is up, counting from now.
    #[doc(hidden)]
    pub fn deadline(&self, cancel: &Cancel) -> Result<Cancel, Error> {
        let Some(seconds) = self.time else { return Ok(cancel.clone()) };
        match seconds >= 0.0 {
            true => Ok(cancel.after(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))),
            false => Err(Error::Budget("time")),
        }
    }

    /// A warning, if the choice of `engine` has no effect under these budgets.
    #[doc(hidden)]
    pub fn ignores(&self, engine: EngineKind) -> Option<String> {
        let jumps = self.budget(&Snapshot::default()).is_ok_and(|budget| budget.jumps());
        crate::ignored_engine("classifying for up to 65,536 generations", engine).filter(|_| !jumps)
    }
}

fn count(limit: &Option<Integer>, name: &'static str) -> Result<Option<u64>, Error> {
    let word = |limit: &Integer| Some(limit.to_count()?.try_into().unwrap_or(u64::MAX));
    limit.as_ref().map(|limit| word(limit).ok_or(Error::Budget(name))).transpose()
}

/// Reads the value of a `--time` option.
#[cfg(feature = "clap")]
pub fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.trim_end_matches('s').parse().ok();
    seconds.filter(|&seconds| seconds > 0.0).ok_or("give a positive number of seconds, such as 2.5")
}
