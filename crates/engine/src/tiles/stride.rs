//! Choosing between passes of four generations and of three.
//!
//! Under the long stride, periods 4 and 8 sleep; under the short one, 3 and 6. Which matters more
//! depends on what the rule leaves in its ash, so now and then the other stride gets a trial. A
//! change wakes every tile twice, so trials wait until they are cheap beside the work done.

use cellarium_core::Point;
use cellarium_core::rule::Period;

/// The first trial comes when each tile has been computed this many times, on average. A trial costs six
/// computations of each, so fewer would slow a soup and more would leave its ash awake.
const WORK_BEFORE_TRIAL: u64 = 48;

/// The passes that a stride needs before its tiles are asleep.
const TRIAL_PASSES: u32 = 3;

#[derive(Default)]
pub(super) struct StrideChoice {
    short: bool,
    /// The tiles computed since the last trial.
    work: u64,
    /// Each trial that fails doubles the wait, up to a limit.
    failures: u32,
    /// The passes left in the current trial, and the cost to beat.
    trial: Option<(u32, u64)>,
}

impl StrideChoice {
    pub(super) fn is_short(&self) -> bool {
        self.short
    }

    /// Takes note of how many tiles a pass left awake.
    pub(super) fn observe(&mut self, awake: usize, tiles: usize) {
        // Per generation, a short pass costs about a quarter more.
        let cost = awake as u64 * if self.short { 5 } else { 4 };
        self.work += awake as u64;
        match self.trial {
            None if self.work > (WORK_BEFORE_TRIAL << self.failures) * tiles as u64 => {
                (self.short, self.trial) = (!self.short, Some((TRIAL_PASSES, cost)));
            }
            None => {}
            Some((1, rival)) => {
                let failed = cost >= rival;
                self.failures = if failed { (self.failures + 1).min(3) } else { 1 };
                (self.short, self.work, self.trial) = (self.short != failed, 0, None);
            }
            Some((left, rival)) => self.trial = Some((left - 1, rival)),
        }
    }
}

/// Whether a tile that is as it was two passes ago is also in the same phase, and so may sleep.
pub(super) fn lets_sleep(period: Period, stride: u32) -> bool {
    period.allows(Point::ORIGIN, 2 * u64::from(stride))
}
