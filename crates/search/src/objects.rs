//! Small things that several searches do to one object.

use cellarium_analysis::classify::{self, Classification};
use cellarium_core::{Automaton, BigUint, Snapshot};
use cellarium_engine::{Options, World};
use cellarium_notation::pattern::apgcode;

use crate::error::Result;

/// The object of an apgcode. A label, such as `unresolved`, has none.
pub(crate) fn decode(code: &str, automaton: &Automaton) -> Option<Snapshot> {
    let cells = apgcode::decode(code, automaton.rule()).ok()?;
    Some(Snapshot::new(automaton.clone(), cells).at(apgcode::generation(automaton.rule())))
}

/// The record of a glider, in which most keys have a value, for a query to be tried on.
pub(crate) fn typical() -> Classification {
    let glider = decode("xq4_153", &Automaton::default()).expect("that is an apgcode");
    let record = classify::classify(&glider, &Default::default(), &Options::default().per_thread());
    let mut record = record.unwrap_or_default();
    record.name = Some("glider".into());
    record
}

/// The default budgets, for when only the kind, the period and the speed are wanted.
pub(crate) fn without_statistics() -> classify::Options {
    let mut options = classify::Options::default();
    options.statistics = false;
    options
}

/// A pattern run on until its rule is as it is at `generation`, or for one period if it never is again.
pub(crate) fn in_phase(start: &Snapshot, generation: u32, engine: &Options) -> Result<Snapshot> {
    let period = start.automaton.rule().period();
    let is_due = |wait: &u32| {
        period.time(&(&start.generation + wait)) == period.time(&BigUint::from(generation))
    };
    match (0..period.lead + period.t).find(is_due).unwrap_or(period.t) {
        0 => Ok(start.clone()),
        wait => {
            let mut world = World::new(start, engine)?;
            world.step(wait.into())?;
            Ok(world.snapshot())
        }
    }
}
