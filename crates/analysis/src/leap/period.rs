//! Finding a long period by leaps, and proving it by comparing cells.
//!
//! The pattern is looked at in each of n generations in a row, and after that at every n-th. If its period is at most n²,
//! one of the sparse looks falls on the same phase as one of the dense ones.
//!
//! If HashLife has got very far, it knows every phase at some long leap, and such leaps stand in for generations. They
//! take the twos out of the period, and cost less than single steps.

use foldhash::HashMap;

use super::{Leaper, Leaping, Look, Stop};
use crate::settle::shift;
use crate::space::{Motion, Space};

/// The unit of time is 2 to this power times shorter than the age of the first look, or one generation.
const UNITS: u32 = 24;

/// The looks so far, by their fingerprints.
#[derive(Default)]
pub(super) struct LookLog(HashMap<u64, Look>);

impl LookLog {
    /// Notes a look. If an earlier one had the same cells, it gives that and the time between them.
    pub fn repeat(&mut self, space: Space, look: &Look) -> Option<(Look, u64)> {
        let earlier = self.0.insert(key(space, look), look.clone())?;
        motion(space, &earlier, look).map(|motion| (earlier, motion.period))
    }
}

/// What two looks at the same phase have in common.
fn key(space: Space, look: &Look) -> u64 {
    look.snapshot.pattern.fingerprint() ^ (look.age % space.beat)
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

/// A look that comes again, and after how long.
pub(super) fn find(leaper: &mut Leaper, looks: &[Look]) -> Leaping<Option<(Look, u64)>> {
    // The pattern is likeliest to have settled at the end, but HashLife knows the time before that.
    let first = &looks[looks.partition_point(|look| look.age < looks[looks.len() - 1].age / 2)];
    let unit = 1 << first.age.max(1).ilog2().saturating_sub(UNITS);
    let (mut seen, mut near, mut steps) = (LookLog::default(), first.clone(), 16);
    loop {
        while near.age < first.age + steps * unit {
            if let Some(found) = seen.repeat(leaper.space, &near) {
                return Ok(Some(found));
            }
            near = leaper.after(&near, unit)?;
        }
        let mut far = near.clone();
        for _ in 0..steps {
            let known = seen.0.get(&key(leaper.space, &far));
            if let Some(found) =
                known.and_then(|it| Some((it.clone(), motion(leaper.space, it, &far)?.period)))
            {
                return Ok(Some(found));
            }
            far = leaper.after(&far, steps * unit)?;
        }
        steps *= 4;
    }
}

/// The first look from which the pattern repeats, and its least period, given that it is back `span` after `look`.
pub(super) fn least(
    leaper: &mut Leaper,
    looks: &[Look],
    look: &Look,
    span: u64,
) -> Leaping<(Look, Motion)> {
    let space = leaper.space;
    let mut repeats =
        |look: &Look, period| Ok::<_, Stop>(motion(space, look, &leaper.after(look, period)?));
    let mut least = repeats(look, span)?.expect("it has been compared");
    for prime in prime_factors(span) {
        least = repeats(look, least.period / prime)?.unwrap_or(least);
    }
    if look.age == 0 {
        return Ok((looks[0].clone(), least));
    }
    // Two looks a period apart go forward together, as far as they can without becoming alike.
    let (mut before, mut later) = (looks[0].clone(), leaper.after(&looks[0], least.period)?);
    if motion(space, &before, &later).is_some() {
        return Ok((before, least));
    }
    for power in (0..=look.age.ilog2()).rev() {
        if before.age + (1 << power) < look.age {
            let probes = (leaper.after(&before, 1 << power)?, leaper.after(&later, 1 << power)?);
            if motion(space, &probes.0, &probes.1).is_none() {
                (before, later) = probes;
            }
        }
    }
    Ok((leaper.after(&before, 1)?, least))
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
