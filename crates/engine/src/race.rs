//! How `auto` chooses: by the clock, since no look at a pattern tells how regular its future is.
//!
//! `tiles` runs first and sets the pace. If the rest of the run would take long at that pace,
//! `hashlife` is given a *stake*: a small share of that time. It earns what `tiles` would have
//! taken for each generation that it runs, pays for the time that it uses, and goes on for as
//! long as it is solvent. Lost stakes make trials rarer, so they stay a small part of any run.
//! The stake is higher on a *calm* pattern, whose changes are small and apart: that is mostly ash,
//! which `hashlife` must learn at some cost and then runs for next to nothing.
//!
//! All times here are in seconds.

/// The time to convert a live cell from one engine's form to the other's, roughly, with what
/// `tiles` then spends on getting it back to sleep.
const CONVERSION: f64 = 80e-9;

/// The least time in which `hashlife` learns ash, for each live cell.
const LEARNING: f64 = 8.0 * CONVERSION;

/// The time that `tiles` takes for a live cell and a generation, until it has been measured.
const GUESSED_PACE: f64 = 0.3e-9;

/// No trial comes before `tiles` has run this long, or has a smaller stake.
const MOMENT: f64 = 1e-3;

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
        let bold = (if_not / 128.0).min(1.0);
        let high = bold.max(self.on_tiles).min(if_calm / 3.0);
        let stake = match is_calm && high >= LEARNING * population {
            true => high,
            false => bold.max(self.on_tiles / 8.0).min(if_not / 16.0),
        };
        let worthwhile = stake >= MOMENT + 3.0 * CONVERSION * population;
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
        if growth > 1.5 {
            (self.pace, self.population, self.balance) =
                (self.pace * growth, population, self.stake);
        }
        growth > 1.5
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a race between engines of steady paces, and gives the time that it takes.
    fn time(generations: f64, tiles: f64, hashlife: f64, is_calm: bool) -> f64 {
        let (mut race, mut left, mut total) = (Race::new(1e4), generations, 0.0);
        let (mut on_trial, mut stride) = (false, 16f64);
        while left > 0.0 {
            stride = stride.min(left);
            let time = stride * if on_trial { hashlife } else { tiles };
            if on_trial && time > race.allowance(stride) {
                total += race.allowance(stride);
                (on_trial, stride) = (false, 16.0);
                continue;
            }
            (left, total) = (left - stride, total + time);
            if on_trial {
                stride *= if race.hashlife_ran(stride, time) { 2.0 } else { 1.0 };
            } else if race.tiles_ran(stride, time) && race.start_trial(left, 1e4, is_calm) {
                (on_trial, stride) = (true, 16.0);
            } else if time < 0.05 {
                stride *= 2.0;
            }
        }
        total
    }

    #[test]
    fn the_race_costs_little_more_than_its_winner() {
        for generations in [1e3, 1e5, 1e7] {
            for hashlife in [1e-3, 2e-5, 5e-6, 1e-8] {
                for (is_calm, most) in [(false, 1.35), (true, 1.5)] {
                    let taken = time(generations, 1e-5, hashlife, is_calm);
                    let best = generations * hashlife.min(1e-5);
                    assert!(taken < most * best + 0.02, "{generations} at {hashlife}: {taken}");
                }
            }
        }
    }
}
