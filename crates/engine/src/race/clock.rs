//! The time that engines take.

use std::time::{Duration, Instant};

use cellarium_core::Cancel;

use crate::EngineKind;

/// What times the engines. Tests have one that gives each engine a pace.
pub trait Clock: Send + Sync {
    /// The time that an engine has taken for some generations, having begun at `start`.
    fn since(&self, start: Instant, _engine: EngineKind, _generations: f64) -> Duration {
        start.elapsed()
    }

    /// `cancel`, which also stops a leap of some generations after `time`.
    fn limit(&self, cancel: &Cancel, time: Duration, _generations: f64) -> Cancel {
        cancel.after(time)
    }
}

/// The real clock.
pub(crate) struct WallClock;

impl Clock for WallClock {}
