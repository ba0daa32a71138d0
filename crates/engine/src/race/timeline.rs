//! When `tiles` reached each generation, and a forecast of how long it will go on.

/// Entries are kept this factor apart in age, so that any number of steps makes few.
const SPACING: f64 = 1.1;

/// The time is taken to grow as a power of the age, within these bounds: a soup that settles, and a
/// pattern that grows in proportion to its age. Bolder forecasts were wrong more often than right.
const POWERS: (f64, f64) = (0.5, 2.0);

/// Ages, in generations since `tiles` took over, with the seconds that it had taken by then.
#[derive(Debug)]
pub(super) struct Timeline(Vec<(f64, f64)>);

impl Timeline {
    pub fn new() -> Timeline {
        Timeline(vec![(0.0, 0.0)])
    }

    pub fn age(&self) -> f64 {
        self.0[self.0.len() - 1].0
    }

    pub fn time(&self) -> f64 {
        self.0[self.0.len() - 1].1
    }

    /// Notes that some more generations took some more time.
    pub fn extend(&mut self, generations: f64, time: f64) {
        let next = (self.age() + generations, self.time() + time);
        if matches!(self.0[..], [.., before, last] if last.0 < before.0 * SPACING) {
            self.0.pop();
        }
        self.0.push(next);
    }

    /// The time taken from one age to another. Past the present, the last pace holds.
    pub fn between(&self, from: f64, to: f64) -> f64 {
        let at = |age: f64| {
            let index = self.0.partition_point(|entry| entry.0 < age).clamp(1, self.0.len() - 1);
            let [(a, early), (b, late)] = [self.0[index - 1], self.0[index]];
            early + (late - early) * (age - a) / (b - a)
        };
        if self.0.len() > 1 { at(to) - at(from) } else { 0.0 }
    }

    /// The time for a generation in the last half of the ages up to this one.
    pub fn pace(&self, age: f64) -> f64 {
        self.between(age / 2.0, age) / (age / 2.0).max(0.5)
    }

    /// The time that so many more generations will take, if each doubling of the age goes on costing
    /// as many times more as the last did.
    pub fn forecast(&self, generations: f64) -> f64 {
        let age = self.age().max(1.0);
        let (earlier, later) = (self.between(age / 4.0, age / 2.0), self.between(age / 2.0, age));
        let power = (later / earlier).log2().max(POWERS.0).min(POWERS.1);
        later * ((1.0 + generations / age).powf(power) - 1.0) / (1.0 - 0.5f64.powf(power))
    }
}
