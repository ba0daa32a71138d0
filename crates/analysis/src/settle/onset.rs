//! Going back to the first generation of a pattern's final behavior.

use std::ops::ControlFlow;

use cellarium_core::{Cell, Snapshot};
use cellarium_engine::{Error, Options};

use super::{Fate, Settled, recurrence};
use crate::Result;
use crate::catalog::Part;
use crate::contacts::contacts;
use crate::cycle::Tracer;
use crate::metered::MeteredRun;

/// Until it has passed the onset, the search looks about this many times further each time.
const GALLOP: u64 = 8;

/// The age at which `start` met its fate, and what it was then. For a pattern that has not
/// settled, that is the last that was seen of it.
pub(crate) fn onset(
    tracer: &mut Tracer,
    start: &Snapshot,
    settled: &Settled,
    options: &Options,
) -> Result<(u64, Snapshot)> {
    let advance = |from: &Snapshot, generations: u64| {
        let mut runner = MeteredRun::new(from, settled.jumps, options)?;
        runner.step(generations)?;
        Ok(runner.snapshot())
    };
    let cells = |snapshot: &Snapshot| Ok::<Vec<Cell>, Error>(snapshot.pattern.cells()?.collect());
    let (space, end) = (tracer.space, settled.age);
    let start_time = space.generation(&start.generation);
    let is_early = |age: u64| space.is_early(start_time + age);
    match &settled.fate {
        Fate::Unsettled { .. } => Ok((end, settled.snapshot.clone())),
        Fate::Periodic(motion) => {
            // The pattern runs beside its own future of one period.
            let both =
                |[now, later]: &[Snapshot; 2], by| Ok([advance(now, by)?, advance(later, by)?]);
            let repeats = |[now, later]: &[Snapshot; 2], age| {
                let shift = recurrence::shift(space, &now.pattern, &later.pattern, motion.period);
                Ok(shift.is_some() && (!is_early(age) || now.pattern.is_empty()))
            };
            let pair = [start.clone(), advance(start, motion.period)?];
            bisect((0, pair), end, both, repeats).map(|(age, [now, _])| (age, now))
        }
        Fate::Linear(diagram) => {
            let generation = space.generation(&settled.snapshot.generation);
            let mut fits = |now: &Snapshot, age| {
                Ok(!is_early(age)
                    && diagram.foretells(tracer, generation, &cells(now)?, end - age)?)
            };
            // A young puffer is only its head, which fits, though its first debris may not. So the search begins
            // at the last of some probes that does not fit. They are whole periods before the end, which is cheapest.
            let (mut probe, mut misfit) = ((0, start.clone()), (0, start.clone()));
            let ages = (2..32).map(|power| 4u64.pow(power)).take_while(|&age| age < end / 4);
            for age in ages.map(|age| age + (end - age) % diagram.period) {
                if age > probe.0 && age < end / 4 {
                    probe = (age, advance(&probe.1, age - probe.0)?);
                    if !fits(&probe.1, age)? {
                        misfit = probe.clone();
                    }
                }
            }
            bisect(misfit, end, advance, fits)
        }
        Fate::Parts(parts) => {
            let is_apart = |now: &Snapshot, age: u64| {
                let mut expected: Vec<Cell> =
                    parts.iter().flat_map(|it| it.cells(age as i64 - end as i64)).collect();
                expected.sort_unstable();
                Ok(!is_early(age)
                    && now.pattern.population() == expected.len().into()
                    && cells(now)? == expected)
            };
            let mut first = bisect((0, start.clone()), end, advance, is_apart)?;
            // Parts may brush past each other and make sparks that leave no trace.
            let (mut age, mut now) = first.clone();
            for time in contact_times(tracer, parts, end - age)? {
                let after = end.saturating_add_signed(time + 1);
                if after > age {
                    (age, now) = (after, advance(&now, after - age)?);
                    while !is_apart(&now, age)? {
                        (age, now) = (age + 1, advance(&now, 1)?);
                        first = (age, now.clone());
                    }
                }
            }
            Ok(first)
        }
    }
}

/// The times, in the last `span` generations before their first phases, at which parts touched.
fn contact_times(tracer: &Tracer, parts: &[Part], span: u64) -> Result<Vec<i64>> {
    let mut times = Vec::new();
    let past = -(span as i64)..0;
    contacts(parts, tracer, &past, |_, _, when| {
        times.extend(when);
        ControlFlow::Continue(())
    })?;
    times.sort_unstable();
    Ok(times)
}

/// The first age from which a run `holds`, given that it does at `end`, and its state there.
fn bisect<S>(
    (mut early, mut state): (u64, S),
    mut end: u64,
    advance: impl Fn(&S, u64) -> Result<S>,
    mut holds: impl FnMut(&S, u64) -> Result<bool>,
) -> Result<(u64, S)> {
    if holds(&state, early)? {
        return Ok((early, state));
    }
    while early + 1 < end {
        // Running is the dear part, and an early onset is common.
        let middle = early.midpoint(end).min(GALLOP * (early + GALLOP));
        let probe = advance(&state, middle - early)?;
        if holds(&probe, middle)? {
            end = middle;
        } else {
            (early, state) = (middle, probe);
        }
    }
    Ok((early + 1, advance(&state, 1)?))
}
