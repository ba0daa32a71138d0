//! Finding a long period by leaps, and proving it by comparing cells.
//!
//! The pattern is looked at in each of n generations in a row, and after that at every n-th. If its period is at most n²,
//! one of the sparse looks falls on the same phase as one of the dense ones.
//!
//! If HashLife has got very far, it knows every phase at some long leap, and such leaps stand in for generations. They
//! take the twos out of the period, and cost less than single steps.

use foldhash::HashMap;

use super::{Leaper, Leaping, Look, Stop, late};
use crate::settle::shift;
use crate::space::{Motion, Space};

/// The unit of time is 2 to this power times shorter than the age of the first look, or one generation.
const UNITS: u32 = 24;

/// The looks so far. Fingerprints are dear, so only looks that share a population get one.
#[derive(Default)]
pub(super) struct LookLog {
    /// The only look of each population, or none if there have been several.
    lone: HashMap<u64, Option<Look>>,
    by_key: HashMap<u64, Look>,
}

impl LookLog {
    /// Notes a look. If an earlier one had the same cells, it gives that and the time between them.
    pub fn repeat(&mut self, space: Space, look: &Look) -> Option<(Look, u64)> {
        let Some(key) = self.key(space, look) else {
            self.lone.insert(look.population, Some(look.clone()));
            return None;
        };
        let earlier = self.by_key.insert(key, look.clone())?;
        motion(space, &earlier, look).map(|motion| (earlier, motion.period))
    }

    /// The same, but the look is not noted.
    fn find(&mut self, space: Space, look: &Look) -> Option<(Look, u64)> {
        let earlier = self.key(space, look).and_then(|key| self.by_key.get(&key))?;
        motion(space, earlier, look).map(|motion| (earlier.clone(), motion.period))
    }

    /// What a look has in common with those at the same phase, unless none has had its population. If only one
    /// has, that one now gets its key too.
    fn key(&mut self, space: Space, look: &Look) -> Option<u64> {
        let key = |look: &Look| look.snapshot.pattern.fingerprint() ^ (look.age % space.beat);
        if let Some(lone) = self.lone.get_mut(&look.population)?.take() {
            self.by_key.insert(key(&lone), lone);
        }
        Some(key(look))
    }
}

/// How the pattern of one look has come back in a later one, if it has.
fn motion(space: Space, earlier: &Look, later: &Look) -> Option<Motion> {
    let is_early = space.is_early(space.generation(&earlier.snapshot.generation));
    let is_possible = earlier.population == later.population && !is_early;
    let period = later.age.checked_sub(earlier.age).filter(|&period| period > 0 && is_possible)?;
    shift(space, &earlier.snapshot.pattern, &later.snapshot.pattern, period)
        .map(|shift| Motion { period, shift })
}

/// Whether the pattern is not much wider in the later of these looks than in the earlier.
pub(super) fn keeps_size(looks: &[Look]) -> bool {
    let side = |look: &Look| look.snapshot.pattern.bounds().map(|it| it.width.max(it.height));
    let (early, late) = looks.split_at(looks.len() / 2);
    let [early, late] =
        [early, late].map(|half| half.iter().filter_map(side).max().unwrap_or_default());
    late * 4u8 <= early * 5u8
}

/// Whether each [`late`] look has more cells than every look before it, as when a machine builds something. A [`search`]
/// is then unlikely to be worth its cost. Merely rising is not enough: looks can fall on successive phases of a short cycle.
pub(super) fn is_building(looks: &[Look]) -> bool {
    let (early, late) = looks.split_at(looks.len() - late(looks).len());
    let highest = early.iter().map(|look| look.population).max();
    highest.is_some_and(|highest| highest < late[0].population)
        && late.is_sorted_by(|earlier, later| earlier.population < later.population)
}

/// The look at half the age of the last. The pattern is likeliest to have settled at the end, but HashLife knows the
/// time before that.
pub(super) fn midway(looks: &[Look]) -> &Look {
    &looks[looks.partition_point(|look| look.age < looks[looks.len() - 1].age / 2)]
}

/// The leap that stands in for a generation after these looks.
pub(super) fn unit(looks: &[Look]) -> u64 {
    1 << midway(looks).age.max(1).ilog2().saturating_sub(UNITS)
}

/// A look, from the `first` on, that comes again, and after how long.
pub(super) fn search(leaper: &mut Leaper, first: &Look, unit: u64) -> Leaping<Option<(Look, u64)>> {
    let (mut seen, mut near, mut steps) = (LookLog::default(), first.clone(), 16);
    let begun = leaper.spent;
    loop {
        while near.age < first.age + steps * unit {
            if let Some(found) = seen.repeat(leaper.space, &near) {
                return Ok(Some(found));
            }
            near = leaper.after(&near, unit)?;
        }
        let mut far = near.clone();
        for _ in 0..steps {
            if let Some(found) = seen.find(leaper.space, &far) {
                return Ok(Some(found));
            }
            far = leaper.after(&far, steps * unit)?;
        }
        // Four times the steps cost four times as much, and show little until they are nearly all taken.
        if begun + 4 * (leaper.spent - begun) > leaper.allowance {
            return Ok(None);
        }
        steps *= 4;
    }
}

/// The least period of a pattern that is back `span` after `look`.
pub(super) fn shortest(leaper: &mut Leaper, look: &Look, span: u64) -> Leaping<Motion> {
    let space = leaper.space;
    let mut repeats = |period| Ok::<_, Stop>(motion(space, look, &leaper.after(look, period)?));
    let mut least = repeats(span)?.expect("it has been compared");
    for prime in prime_factors(span) {
        least = repeats(least.period / prime)?.unwrap_or(least);
    }
    Ok(least)
}

/// The first look from which the pattern repeats, and its least period, given that it is back `span` after `look`.
pub(super) fn least(
    leaper: &mut Leaper,
    looks: &[Look],
    look: &Look,
    span: u64,
) -> Leaping<(Look, Motion)> {
    let (space, least) = (leaper.space, shortest(leaper, look, span)?);
    if look.age == 0 {
        return Ok((looks[0].clone(), least));
    }
    let pair = (looks[0].clone(), leaper.after(&looks[0], least.period)?);
    let repeats = |now: &Look, later: &Look| motion(space, now, later).is_some();
    Ok((first_alike(leaper, pair, look.age, repeats)?, least))
}

/// Takes two looks forward together until they `are_alike`, and gives the first. They must be alike by its age `end`.
pub(super) fn first_alike(
    leaper: &mut Leaper,
    (mut now, mut other): (Look, Look),
    end: u64,
    are_alike: impl Fn(&Look, &Look) -> bool,
) -> Leaping<Look> {
    if are_alike(&now, &other) {
        return Ok(now);
    }
    for power in (0..=end.ilog2()).rev() {
        if now.age + (1 << power) < end {
            let probes = (leaper.after(&now, 1 << power)?, leaper.after(&other, 1 << power)?);
            if !are_alike(&probes.0, &probes.1) {
                (now, other) = probes;
            }
        }
    }
    leaper.after(&now, 1)
}

/// The prime factors of a number, each as often as it divides it.
pub(super) fn prime_factors(mut number: u64) -> Vec<u64> {
    let (mut factors, mut trial) = (Vec::new(), 2);
    while trial * trial <= number {
        if number.is_multiple_of(trial) {
            factors.push(trial);
            number /= trial;
        } else {
            trial += 1;
        }
    }
    factors.extend((number > 1).then_some(number));
    factors
}

#[cfg(test)]
mod tests {
    use cellarium_core::{Rule, Snapshot};

    use super::*;

    fn looks(population: impl Fn(u64) -> u64) -> Vec<Look> {
        let snapshot = Snapshot::new(Rule::life(), Default::default());
        let look = |age| Look { age, snapshot: snapshot.clone(), population: population(age) };
        (0..64).map(|step| 16 * step).chain((1..=16).map(|step| 4096 * step)).map(look).collect()
    }

    #[test]
    fn a_cycle_that_seems_to_rise_is_not_building() {
        assert!(is_building(&looks(|age| 1000 + age / 1000)));
        assert!(!is_building(&looks(|age| 1000 + age % 4095)));
        assert!(!is_building(&looks(|_| 1000)));
    }
}
