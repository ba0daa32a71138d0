//! When a survey looks at a pattern, and when it stops.

use super::{FAR_AHEAD, FEW_GENERATIONS, Leaper, Leaping, Look, TilesRun, late, period};
use crate::budget::EFFORT;
use crate::population::Peaks;

/// A survey is allowed this much effort for the square of the number of distinct squares in the pattern, within
/// limits. A machine of twice the size takes twice as long to do its work, and each generation costs twice as much.
const EFFORT_BY_SIZE: u64 = 8;
const SURVEY_EFFORT: (u64, u64) = (EFFORT / 16, EFFORT / 3);

/// The limit is this instead for a machine of two states that is too large for tiles. With so few states, a machine
/// needs far more room and time for the same work.
pub(super) const SLOW_MACHINE_EFFORT: u64 = EFFORT * 5 / 4;

/// It is allowed this many times more while HashLife gains, so that a doubling of the age adds under half to the cost.
const GAINING: u64 = 4;

/// The survey ends at this age. Three teeth of a sawtooth that expands 121 times need 2^34.
pub(super) const MAX_AGE: u64 = 1 << 44;

/// Growth that has never faltered is followed to this age.
const STEADY_AGE: u64 = 1 << 24;

/// It is followed only to this age if, through the last two doublings, its exponent has kept within [`DRIFT`] of what it is now.
/// That is unless it has cost under [`CHEAP_EFFORT`]: a stream of ships costs little, and may yet hit something.
const CONSTANT_AGE: u64 = 1 << 18;
const CHEAP_EFFORT: u64 = EFFORT / 32;
const DRIFT: f64 = 0.05;

/// The looks in each doubling of age. A tree of over [`LARGE`] squares gets a quarter of them.
const LOOKS: u64 = 16;
const LARGE: usize = 1 << 12;

/// Adds looks until there is no point in more. If two are alike, it gives the first and the time between them.
pub(super) fn take_looks(
    leaper: &mut Leaper,
    looks: &mut Vec<Look>,
    peaks: &mut Peaks,
    pace: Option<TilesRun>,
) -> Leaping<Option<(Look, u64)>> {
    let (start, tiled_age) = (&looks[0].snapshot, pace.map_or(0, |run| run.age));
    let is_slow = start.automaton.rule().states() == 2 && tiled_age < FEW_GENERATIONS;
    let most = if is_slow { SLOW_MACHINE_EFFORT } else { SURVEY_EFFORT.1 };
    let size = start.pattern.tree().size() as u64;
    let effort = size.saturating_mul(size * EFFORT_BY_SIZE).clamp(SURVEY_EFFORT.0, most);
    // What had been spent by each look, and the power of time that the population then seemed to follow.
    let (mut costs, mut exponents) = (Vec::new(), Vec::new());
    let (mut seen, mut has_faltered) = (period::LookLog::default(), false);
    loop {
        let last = &looks[looks.len() - 1];
        if let Some(repeat) = seen.repeat(leaper.space, last) {
            return Ok(Some(repeat));
        }
        peaks.record(last.age, last.population);
        has_faltered |= last.population < peaks.highest() / 2 && last.age > 1 << 10;
        exponents.push(peaks.exponent());
        let lately = &exponents[looks.len() - late(looks).len()..];
        let is_steady = !has_faltered
            && peaks.exponent().is_some_and(|now| {
                let is_near =
                    |then: &Option<f64>| then.is_some_and(|then| (then - now).abs() < DRIFT);
                last.age >= STEADY_AGE
                    || last.age >= CONSTANT_AGE.max(FAR_AHEAD * tiled_age)
                        && leaper.spent >= CHEAP_EFFORT
                        && lately.iter().all(is_near)
            });
        if is_steady || last.age >= MAX_AGE || last.population > leaper.max_population {
            return Ok(None);
        }
        let looks_now = if last.snapshot.pattern.tree().size() > LARGE { LOOKS / 4 } else { LOOKS };
        let stride = (1 << last.age.max(1).ilog2()).max(64) / looks_now;
        let next = (last.age / stride + 1) * stride;
        // HashLife starts slowly, so it is given the effort of the whole run on tiles to begin with.
        let earned = pace.map(|TilesRun { age, effort }| {
            (effort + (1 << 22)).saturating_mul(next / age.max(1) + 1)
        });
        costs.push(leaper.spent);
        let is_gaining =
            2 * leaper.spent < 3 * costs[looks.partition_point(|look| look.age < last.age / 2)];
        // The teeth of a sawtooth are far apart.
        let effort = if has_faltered { effort.max(GAINING * SURVEY_EFFORT.0) } else { effort };
        let total = if is_gaining { (GAINING * effort).min(most) } else { effort };
        leaper.allowance = earned.unwrap_or(total).min(total);
        // A leap that is cut short shows nothing, and while HashLife does not gain it costs as much as the last.
        let last_cost = leaper.spent - costs[costs.len().saturating_sub(2)];
        if !is_gaining && leaper.spent + last_cost > total {
            return Ok(None);
        }
        let look = leaper.after(last, next - last.age)?;
        looks.push(look);
    }
}
