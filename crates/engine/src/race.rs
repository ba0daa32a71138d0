//! How `auto` chooses: by the clock, since no look at a pattern tells how regular its future is.
//!
//! `tiles` runs first and sets the pace. If the rest of the run would take long at that pace,
//! `hashlife` is given a *stake*: a small share of that time. It earns what `tiles` would have
//! taken for each generation that it runs, pays for the time that it uses, and goes on for as
//! long as it is solvent. Lost stakes make trials rarer, so they stay a small part of any run.
//! The stake is higher on a *calm* pattern, whose changes are small and apart: that is mostly ash,
//! which `hashlife` must learn at some cost and then runs for next to nothing.
//!
//! All times here are in seconds. The constants were tuned on the benchmark's `auto` group.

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

/// The time to convert a live cell from one engine's form to the other's, roughly, with what
/// `tiles` then spends on getting it back to sleep.
const CONVERSION: f64 = 80e-9;

/// The least time in which `hashlife` learns ash, for each live cell.
const LEARNING: f64 = 8.0 * CONVERSION;

/// The time that `tiles` takes for a live cell and a generation, until it has been measured.
const GUESSED_PACE: f64 = 0.3e-9;

/// No trial comes before `tiles` has run this long, or has a smaller stake. Less would be lost in
/// the cost of setting up `hashlife`'s tables.
const MOMENT: f64 = 1e-3;

/// The most of the expected time that is staked on a calm pattern, and on any other. More would
/// cost a chaotic run more; less would stop `hashlife` before it has learned a regular one.
const CALM_SHARE: f64 = 1.0 / 3.0;
const BUSY_SHARE: f64 = 1.0 / 16.0;

/// A first stake may be this share of the expected time, up to a second, however little has been run.
const BOLD_SHARE: f64 = 1.0 / 128.0;

/// A pattern that has grown by this factor since `tiles` was timed would have slowed `tiles` too.
const OUTGROWN: f64 = 1.5;

#[derive(Debug)]
pub(crate) struct Race {
    /// The time that `tiles` takes for a generation, and the population that it was found at.
    pace: f64,
    population: f64,
    /// The last pace as a share of the one before, if it is falling as a soup settles.
    trend: f64,
    on_tiles: f64,
    on_hashlife: f64,
    /// `hashlife` is next considered when `on_tiles` reaches this.
    next_trial: f64,
    stake: f64,
    balance: f64,
}

impl Race {
    /// A race that either engine may start.
    pub fn new(population: f64) -> Race {
        let stake = 50.0 * MOMENT + 3.0 * CONVERSION * population;
        Race {
            pace: GUESSED_PACE * population,
            population,
            trend: 1.0,
            on_tiles: 0.0,
            on_hashlife: 0.0,
            next_trial: MOMENT,
            stake,
            balance: stake,
        }
    }

    /// Notes a stride of `tiles`, and says whether it is time to consider a trial.
    pub fn tiles_ran(&mut self, generations: f64, time: f64) -> bool {
        let pace = time / generations;
        self.trend = if self.on_tiles > 0.0 { (pace / self.pace).min(1.0) } else { 0.5 };
        self.pace = pace;
        self.on_tiles += time;
        self.on_tiles >= self.next_trial
    }

    /// Starts a trial of `hashlife`, if the generations that are expected are worth one.
    pub fn start_trial(&mut self, expected: f64, population: f64, is_calm: bool) -> bool {
        // A pace that is falling goes on falling, but not for long once the pattern is calm.
        let [if_calm, if_not] = [1, 4].map(|falls| self.pace * self.trend.powi(falls) * expected);
        let bold = (if_not * BOLD_SHARE).min(1.0);
        let high = bold.max(self.on_tiles).min(if_calm * CALM_SHARE);
        let stake = match is_calm && high >= LEARNING * population {
            true => high,
            false => bold.max(self.on_tiles / 8.0).min(if_not * BUSY_SHARE),
        };
        let worthwhile = stake >= MOMENT + 3.0 * CONVERSION * population;
        // Waits grow with the time spent, so that lost stakes stay a fixed share of it.
        self.next_trial = 1.25 * self.on_tiles;
        if worthwhile {
            self.next_trial = 2.0 * self.on_tiles + 4.0 * stake;
            (self.stake, self.balance, self.on_hashlife) = (stake, stake, 0.0);
            (self.pace, self.population) = (self.pace * self.trend, population);
        }
        worthwhile
    }

    /// The time that `hashlife` can afford for a leap.
    pub fn allowance(&self, generations: f64) -> f64 {
        self.balance + self.pace * generations
    }

    /// Notes a leap of `hashlife`, and says whether a longer one is a fair risk.
    pub fn hashlife_ran(&mut self, generations: f64, time: f64) -> bool {
        self.on_hashlife += time;
        // Old winnings must not hide that the pattern has turned chaotic.
        self.balance =
            (self.allowance(generations) - time).min(self.stake + self.on_hashlife / 4.0);
        self.pace * generations > time || self.pace * generations < self.balance / 2.0
    }

    /// Renews the stake of a `hashlife` that has run out, if the pattern has grown so much that
    /// `tiles` cannot keep its old pace either.
    pub fn excuse(&mut self, population: f64) -> bool {
        let growth = population / self.population.max(1.0);
        if growth > OUTGROWN {
            (self.pace, self.population, self.balance) =
                (self.pace * growth, population, self.stake);
        }
        growth > OUTGROWN
    }
}
