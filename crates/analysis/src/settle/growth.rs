//! How the population goes with time. This is evidence, never proof.

/// Up to this many cells, any rise or fall may be chance.
pub(super) const SMALL: u64 = 2000;

/// Growth is judged over the last three doublings of time, so it takes some generations to show.
const MIN_AGE: u64 = 64;

/// Slower growth than this power of time is not told from none.
const MIN_EXPONENT: f64 = 0.25;

/// The record of a run's highest population so far.
pub(super) struct Growth {
    /// Ages and the records at them, about 64 for each doubling of age.
    records: Vec<(u64, u64)>,
    now: (u64, u64),
}

impl Growth {
    pub fn new(population: u64) -> Growth {
        Growth { records: vec![(0, population)], now: (0, population) }
    }

    pub fn record(&mut self, age: u64, population: u64) {
        self.now = (age, self.now.1.max(population));
        if self.records.last().is_none_or(|&(last, _)| age > last + last / 100) {
            self.records.push(self.now);
        }
    }

    /// How many cells were gained in the last doubling of time, and in the two before it.
    fn gains(&self) -> [f64; 3] {
        let at = |age: u64| {
            let next = self.records.partition_point(|&(when, _)| when <= age);
            let (start, low) = self.records[next - 1];
            let (end, high) = self.records.get(next).copied().unwrap_or(self.now);
            low as f64 + (high - low) as f64 * (age - start) as f64 / (end - start).max(1) as f64
        };
        [0, 1, 2].map(|back| at(self.now.0 >> back) - at(self.now.0 >> (back + 1)))
    }

    /// Whether the last doubling of time gained at least half as much as the one before.
    pub fn is_rising(&self) -> bool {
        let [last, before, _] = self.gains();
        self.now.0 >= MIN_AGE && last > 0.0 && 2.0 * last >= before
    }

    /// The power of time that the population has followed, if it has grown steadily and by much.
    pub fn exponent(&self) -> Option<f64> {
        let [last, middle, first] = self.gains();
        let exponent = (last / first).log2() / 2.0;
        let is_steady = first > 0.0 && first < middle && middle < last;
        let is_large = self.now.0 >= MIN_AGE && first + middle + last >= SMALL as f64;
        (is_steady && is_large && exponent >= MIN_EXPONENT).then_some(exponent)
    }
}
