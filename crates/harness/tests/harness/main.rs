//! The one harness: every engine, kernel, vector width and topology is held to `reference`.

mod auto;
mod cases;
mod chance;
mod families;
mod forks;
mod gates;
mod jumps;
mod marks;
mod streams;
mod tiles;

pub(crate) use cases::{Action, Case};
use cellarium_core::{Point, Rect, Snapshot};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use cellarium_engine::Options;
use cellarium_engine::internals::Engine;
use cellarium_engine::internals::Reference;

/// Seeded, so that a failure repeats. `PROPTEST_CASES` asks for a longer run.
pub(crate) fn config(cases: u32) -> ProptestConfig {
    let cases =
        std::env::var("PROPTEST_CASES").ok().and_then(|text| text.parse().ok()).unwrap_or(cases);
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 200,
        max_global_rejects: u32::MAX,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Takes the engines and `reference` through the case's actions, and compares all that they say.
pub(crate) fn hold_to_reference(case: &Case, engines: impl Fn(&Snapshot) -> Vec<Box<dyn Engine>>) {
    let mut reference = Reference::new(&case.start, &Options::default()).unwrap();
    let mut engines = engines(&case.start);
    for action in &case.actions {
        let apply = |engine: &mut dyn Engine| match *action {
            Action::Step(generations) => engine.advance(&generations.into()).unwrap(),
            Action::Set(at, state) => engine.set(at, state).unwrap(),
        };
        apply(&mut reference);
        let corner = reference
            .bounds()
            .and_then(|bounds| bounds.to_rect())
            .map_or(Point::ORIGIN, Rect::corner);
        let view = Rect::new(corner.x + 1, corner.y - 2, 70, 9);
        let report = |engine: &dyn Engine| {
            let mut states = vec![7; 70 * 9];
            engine.rasterize(view, &mut states);
            let counts = engine.counts(case.start.automaton.rule().states()).split_off(1);
            (
                engine.generation(),
                engine.population(),
                counts,
                engine.bounds(),
                engine.pattern(),
                states,
            )
        };
        let expected = report(&reference);
        for (index, engine) in engines.iter_mut().enumerate() {
            apply(&mut **engine);
            assert_eq!(report(&**engine), expected, "engine {index} after {action:?}");
        }
    }
}
