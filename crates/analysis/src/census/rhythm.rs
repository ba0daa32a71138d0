//! Guessing from a soup's population when a closer look is worth its cost. It proves nothing.

/// The longest period that is noticed, in samples.
const LONGEST: usize = 64;

/// How the latest samples repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rhythm {
    /// The period, in samples.
    pub lag: usize,
    /// How many of the latest samples have kept to it.
    pub run: usize,
}

/// The shortest period with which the population has lately repeated.
pub(super) fn steady(populations: &[u64]) -> Option<Rhythm> {
    find(populations.len(), 1, |index| populations[index])
}

/// The shortest period over which the population has lately grown by equal amounts.
pub(super) fn rising(populations: &[u64]) -> Option<Rhythm> {
    let gain = |index: usize| populations[index + 1].wrapping_sub(populations[index]);
    let rhythm = find(populations.len() - 1, 8, gain)?;
    let last = populations.len() - 1;
    (populations[last] > populations[last - rhythm.lag]).then_some(rhythm)
}

/// A period counts once it has held for `spare` samples more than its own length.
#[inline]
fn find(samples: usize, spare: usize, sample: impl Fn(usize) -> u64) -> Option<Rhythm> {
    (1..=LONGEST.min(samples.saturating_sub(spare) / 2)).find_map(|lag| {
        let repeats = |&index: &usize| sample(index) == sample(index - lag);
        let run = (lag..samples).rev().take_while(repeats).count();
        (run >= lag + spare).then_some(Rhythm { lag, run })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_must_hold_for_longer_than_itself() {
        assert_eq!(steady(&[9, 5, 5]), None);
        assert_eq!(steady(&[9, 5, 5, 5]), Some(Rhythm { lag: 1, run: 2 }));
        assert_eq!(steady(&[9, 3, 5, 3, 5]), None);
        assert_eq!(steady(&[9, 5, 3, 5, 3, 5]), Some(Rhythm { lag: 2, run: 3 }));
    }

    #[test]
    fn growth_is_told_from_repetition() {
        let growing: Vec<u64> = (0..20).map(|index| 7 * index + index % 3).collect();
        assert_eq!(rising(&growing), Some(Rhythm { lag: 3, run: 16 }));
        assert_eq!(steady(&growing), None);
        assert_eq!(rising(&[4; 20]), None);
    }
}
