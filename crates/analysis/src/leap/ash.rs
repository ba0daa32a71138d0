//! Proving that a pattern has become a stationary oscillator and ships that leave it, where the oscillator is too
//! large for its phases to be listed.

use cellarium_core::{Pattern, Point, Rect};

use super::{Leaper, Leaping, Look, period, rect};
use crate::budget::EFFORT;
use crate::catalog::Part;
use crate::cycle::Tracer;
use crate::flight::{Flight, Velocity};
use crate::metered::listed;
use crate::parts::{Attempt, Prover};
use crate::{Budget, Clusters};

/// What has gone less than a cell in this many generations is taken to stay.
const SLOWEST: u64 = 64;

/// However soon a pattern stops growing, its ships are given many times this long to get away.
pub(super) const LEAST_AGE: u64 = 1 << 20;

/// The most cells in all the ships.
const MAX_SHIP_CELLS: u64 = 1 << 12;

/// The longest period of a ship, what finding it may cost, and how far apart its pieces may be, in ranges of the rule.
const SHIP_PERIOD: u64 = 1 << 10;
const SHIP_EFFORT: u64 = EFFORT / MAX_SHIP_CELLS;
const SHIP_REACH: u64 = 32;

/// An oscillator, and ships that never meet it or each other.
pub(crate) struct LargeAsh {
    /// A look from which every cell belongs to one of them, found by binary search.
    pub onset: Look,
    /// The period of the oscillator.
    pub period: u64,
    /// Where it is, in one phase.
    pub bounds: Rect,
    /// The age at which it was proved.
    pub age: u64,
}

/// The ash that the pattern is at `look`, if it is of this kind. The survey's `looks` begin with the start.
pub(super) fn find(
    leaper: &mut Leaper,
    tracer: &mut Tracer,
    looks: &[Look],
    look: &Look,
) -> Leaping<Option<LargeAsh>> {
    let (space, start, pattern) = (leaper.space, &looks[0], &look.snapshot.pattern);
    let Some(home) = rect(&start.snapshot.pattern) else { return Ok(None) };
    let staying = pattern.crop(&home.grow((look.age / SLOWEST) as i64).into());
    let (Some(bounds), Some(ships)) =
        (rect(&staying), ships(tracer, look, &pattern.difference(&staying))?)
    else {
        return Ok(None);
    };

    let core = look.with_pattern(staying);
    let Some((again, span)) = period::search(leaper, &core, period::unit(looks))? else {
        return Ok(None);
    };
    leaper.allow_to_finish();
    let period = period::shortest(leaper, &again, span)?.period;
    // Nothing outruns light, so this holds every phase.
    let reach = bounds.grow(period as i64 * space.range);
    let room = Flight { bounds: reach, velocity: Velocity::new(Point::ORIGIN, 1) };
    if ships.iter().any(|ship| ship.flight().meets(&room, space.gap()))
        || leaper.after(&core, period)?.snapshot.pattern != core.snapshot.pattern
    {
        return Ok(None);
    }

    // The pattern runs beside the oscillator alone, which starts in the phase that it would have had.
    let alone = leaper.after(&core, period - look.age % period)?;
    let is_apart = |now: &Look, alone: &Look| {
        let time = now.age as i64 - look.age as i64;
        let flying: Pattern = ships.iter().flat_map(|ship| ship.cells(time)).collect();
        now.snapshot.pattern.population() == flying.population() + alone.population
            && now.snapshot.pattern == alone.snapshot.pattern.union(&flying)
    };
    let onset = period::first_alike(leaper, (start.clone(), alone), look.age, is_apart)?;
    Ok(Some(LargeAsh { onset, period, bounds, age: look.age }))
}

/// Some of the cells of a look as periodic parts that never meet, if they are that, and some of them move.
fn ships(tracer: &mut Tracer, look: &Look, cells: &Pattern) -> crate::Result<Option<Vec<Part>>> {
    let Some(mut cells) = listed(cells, MAX_SHIP_CELLS) else { return Ok(None) };
    let (mut clusters, mut prover) = (Clusters::default(), Prover::default());
    clusters.find(&mut cells, tracer.space.gap());
    let attempt = Attempt {
        generation: tracer.space.generation(&look.snapshot.generation),
        budget: Budget { effort: SHIP_EFFORT, ..Budget::of_generations(SHIP_PERIOD) },
        reach: SHIP_REACH,
    };
    let moves = |part: &Part| part.motion().shift != Point::ORIGIN;
    let is_proved = prover.prove(tracer, clusters.iter(), attempt)?;
    Ok(Some(prover.parts).filter(|parts| is_proved && parts.iter().any(moves)))
}

#[cfg(test)]
mod tests {
    use cellarium_engine::Options;
    use cellarium_io::{Library, Overrides};

    use super::super::Survey;
    use super::*;

    fn onset_and_period(pattern: &str) -> Option<(u64, u64)> {
        let start = Library::default().load(pattern, &Overrides::default()).unwrap().snapshot;
        let options = Options::default();
        let mut survey = Survey::new(&start, None, u64::MAX, &options).unwrap();
        let mut tracer = Tracer::new(&start.automaton, &options).unwrap();
        let last = survey.looks.last().unwrap().clone();
        survey.large_ash(&mut tracer, &last).unwrap().map(|ash| (ash.onset.age, ash.period))
    }

    #[test]
    fn methuselahs_get_their_known_lifespans() {
        assert_eq!(onset_and_period("r-pentomino"), Some((1103, 2)));
        assert_eq!(onset_and_period("b-heptomino"), Some((148, 1)));
    }

    #[test]
    fn it_takes_both_ships_and_something_that_stays() {
        for pattern in ["pulsar", "glider", "gosper-glider-gun"] {
            assert_eq!(onset_and_period(pattern), None, "{pattern}");
        }
    }
}
