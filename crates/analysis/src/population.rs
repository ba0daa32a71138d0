//! What a series of populations suggests: a period, or a power of time. It is evidence, never proof.

/// Up to this many cells, any rise or fall may be chance.
pub(crate) const SMALL: u64 = 2000;

/// Growth is judged over the last three doublings of time, so it takes some generations to show.
const MIN_AGE: u64 = 64;

/// Slower growth than this power of time is not told from none.
pub const MIN_EXPONENT: f64 = 0.25;

/// How the latest samples repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rhythm {
    /// The period, in samples.
    pub lag: usize,
    /// How many of the latest samples have kept to it.
    pub run: usize,
}

/// What stays the same from one period to the next.
#[derive(Clone, Copy)]
pub(crate) enum Invariant {
    /// The population.
    Population,
    /// What it gains from one sample to the next.
    Step,
    /// What it gains in a whole period.
    Gain,
}

/// The shortest period, of up to `longest` samples, that the end of a series has kept to for as
/// many samples as are `needed` for that period.
#[inline]
pub(crate) fn rhythm(
    series: &[u64],
    same: Invariant,
    longest: usize,
    needed: impl Fn(usize) -> usize,
) -> Option<Rhythm> {
    (1..=longest.min(series.len() / 2)).find_map(|lag| {
        let span = match same {
            Invariant::Population => 0,
            Invariant::Step => 1,
            Invariant::Gain => lag,
        };
        let value =
            |at: usize| series[at].wrapping_sub(if span == 0 { 0 } else { series[at - span] });
        let run =
            (lag + span..series.len()).rev().take_while(|&at| value(at) == value(at - lag)).count();
        (run >= needed(lag)).then_some(Rhythm { lag, run })
    })
}

impl Rhythm {
    /// Whether the series has grown in its last period.
    pub fn rises(&self, series: &[u64]) -> bool {
        series[series.len() - 1] > series[series.len() - 1 - self.lag]
    }
}

/// The power of time that takes a quantity from one (time, value) to another, if there is one.
fn exponent((then, before): (f64, f64), (now, after): (f64, f64)) -> Option<f64> {
    Some((after / before).ln() / (now / then).ln()).filter(|it| then > 0.0 && it.is_finite())
}

/// The cells gained in a generation, and the power of time, from the second quarter of a series to
/// the last. Its samples are `interval` generations apart.
pub fn trend(series: &[u64], interval: u64) -> (f64, Option<f64>) {
    let mean = |first: usize, last: usize| {
        let population = series[first..=last].iter().sum::<u64>() as f64;
        ((first + last) as f64 / 2.0 * interval as f64, population / (last - first + 1) as f64)
    };
    let last = series.len() - 1;
    let (early, late) =
        (mean(last.div_ceil(4).min(last / 2), last / 2), mean(last - last / 4, last));
    ((late.1 - early.1) / (late.0 - early.0), exponent(early, late))
}

/// The record of a run's highest population so far.
pub(crate) struct Peaks {
    /// Ages and the records at them, about 64 for each doubling of age.
    records: Vec<(u64, u64)>,
    now: (u64, u64),
}

impl Peaks {
    pub fn new(population: u64) -> Peaks {
        Peaks { records: vec![(0, population)], now: (0, population) }
    }

    pub fn record(&mut self, age: u64, population: u64) {
        self.now = (age, self.now.1.max(population));
        if self.records.last().is_none_or(|&(last, _)| age > last + last / 100) {
            self.records.push(self.now);
        }
    }

    /// About what the record was at an age.
    fn at(&self, age: u64) -> f64 {
        let next = self.records.partition_point(|&(when, _)| when <= age);
        let (start, low) = self.records[next - 1];
        let (end, high) = self.records.get(next).copied().unwrap_or(self.now);
        low as f64 + (high - low) as f64 * (age - start) as f64 / (end - start).max(1) as f64
    }

    /// How many cells were gained in the doubling of time that ended at an age.
    fn gain(&self, age: u64) -> f64 {
        self.at(age) - self.at(age / 2)
    }

    /// That for the last doubling, and for the two before it.
    fn gains(&self) -> [f64; 3] {
        [0, 1, 2].map(|back| self.gain(self.now.0 >> back))
    }

    /// Whether the last eighth of the time gained far less than steady growth would.
    pub fn has_stalled(&self) -> bool {
        let age = self.now.0;
        self.at(age) - self.at(age - age / 8) < self.gain(age) / 16.0
    }

    /// Whether the last doubling of time gained at least half as much as the one before.
    pub fn is_rising(&self) -> bool {
        let [last, before, _] = self.gains();
        self.now.0 >= MIN_AGE && last > 0.0 && 2.0 * last >= before
    }

    /// The highest population so far.
    pub fn highest(&self) -> u64 {
        self.now.1
    }

    /// Whether the last two doublings of time have added little to it.
    pub fn is_level(&self) -> bool {
        let [last, before, _] = self.gains();
        last + before <= self.now.1 as f64 / 8.0
    }

    /// Whether a doubling of time has lately always gained about four times as much as the one before. A fractal grows
    /// in spurts, and can do so at one age or two.
    pub fn is_quadratic(&self) -> bool {
        let ages = [32, 27, 23, 19, 16, 13, 11].map(|share| self.now.0 * share / 32);
        self.exponent().is_some()
            && ages.iter().all(|&age| (3.3..4.7).contains(&(self.gain(age) / self.gain(age / 2))))
    }

    /// The power of time that the population has followed, if it has grown steadily and by much.
    pub fn exponent(&self) -> Option<f64> {
        let [last, middle, first] = self.gains();
        let exponent = exponent((1.0, first), (4.0, last))?;
        let is_steady = first > 0.0 && first < middle && middle < last;
        let is_large = self.now.0 >= MIN_AGE && first + middle + last >= SMALL as f64;
        (is_steady && is_large && exponent >= MIN_EXPONENT).then_some(exponent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(series: &[u64], same: Invariant) -> Option<(usize, usize)> {
        rhythm(series, same, 64, |lag| lag + 1).map(|it| (it.lag, it.run))
    }

    #[test]
    fn a_period_must_hold_for_as_long_as_is_needed() {
        assert_eq!(find(&[9, 5, 5], Invariant::Population), None);
        assert_eq!(find(&[9, 5, 5, 5], Invariant::Population), Some((1, 2)));
        assert_eq!(find(&[9, 3, 5, 3, 5], Invariant::Population), None);
        assert_eq!(find(&[9, 5, 3, 5, 3, 5], Invariant::Population), Some((2, 3)));
    }

    /// The ages, from 1,000 on, at which a pattern that gains so many cells in each generation seems quadratic.
    fn quadratic_ages(gain: impl Fn(u64) -> u64) -> usize {
        let (mut peaks, mut population) = (Peaks::new(0), 0);
        let is_quadratic = |&age: &u64| {
            population += gain(age);
            peaks.record(age, population);
            age >= 1000 && peaks.is_quadratic()
        };
        (1..40_000).filter(is_quadratic).count()
    }

    #[test]
    fn a_fractal_is_not_quadratic() {
        // The entries in a row of Pascal's triangle that a prime does not divide.
        let entries = |prime: u64, row: u64| {
            (0..=row.ilog(prime)).map(|place| row / prime.pow(place) % prime + 1).product()
        };
        for prime in [2, 3, 5] {
            assert_eq!(quadratic_ages(|row| entries(prime, row)), 0, "{prime}");
        }
        assert_eq!(quadratic_ages(|row| row + 20), 39_000);
    }

    #[test]
    fn growth_is_told_from_repetition() {
        let growing: Vec<u64> = (0..20).map(|index| 7 * index + index % 3).collect();
        assert_eq!(find(&growing, Invariant::Step), Some((3, 16)));
        assert_eq!(find(&growing, Invariant::Gain), Some((3, 14)));
        assert_eq!(find(&growing, Invariant::Population), None);
    }
}
