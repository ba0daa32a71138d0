//! The circuits that a kernel finds for its rule in a long run.

use cellarium_core::rule::{Counts, Neighborhood, Table};
use cellarium_core::{Pattern, Rect, Rule, Snapshot, Transition};
use cellarium_engine::internals::{Engine, levels};
use cellarium_engine::{Options, Tiles};
use cellarium_notation::rule::classes::Classes;
use proptest::prelude::*;
use proptest::sample::select;

use super::cases::*;
use super::families::parse;
use super::{config, forks, hold_to_reference, marks, tiles};

/// Life with a few letters changed, or with many.
fn isotropic_rules() -> impl Strategy<Value = Rule> {
    let shapes = select(vec![Neighborhood::Moore, Neighborhood::Moore, Neighborhood::Hex]);
    (shapes, any::<u64>(), 2..30u64).prop_filter_map("no rule", |(neighborhood, seed, rarity)| {
        let lives = |square: u16| {
            let kind =
                [Classes::of(neighborhood).index(square) as u64, (square & Table::CENTER).into()];
            Counts { neighborhood, ..Counts::LIFE }.lives(square)
                != noise(seed, kind).is_multiple_of(rarity)
        };
        rule(2, Transition::Table(Table::from_fn(lives)))
    })
}

fn rules() -> impl Strategy<Value = Rule> {
    // Among these are circuits with no gates at all.
    let plain = ["B/S", "B/S012345678", "B012345678/S", "B1/S1V", "W110"].map(parse).to_vec();
    prop_oneof![
        4 => isotropic_rules(),
        3 => count_rules(),
        2 => table_rules(),
        1 => phased_rules(),
        1 => marks::rules(),
        1 => forks::rules(),
        1 => select(plain),
    ]
}

/// Tiles at every width with the first draft of a circuit, and with one that has been shortened twice.
fn tuned(start: &Snapshot) -> Vec<Box<dyn Engine>> {
    let rule = start.automaton.rule();
    // The work is shared among the circuits: one for each phase, or at most one for each state.
    let circuits = if rule.decays() { rule.phases().len() } else { rule.states() } as u64;
    let engine = |level, searches: &[u64]| {
        let mut tiles = Tiles::with_vectors(start, &Options::default(), level).unwrap();
        for work in searches {
            tiles.tune_as_after(circuits * work);
        }
        Box::new(tiles) as _
    };
    let both = |level| [engine(level, &[1 << 15]), engine(level, &[1 << 18, 1 << 20])];
    levels().into_iter().flat_map(both).collect()
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn windows_agree(case in cases(rules(), grids(), 10)) {
        hold_to_reference(&case, tuned);
    }

    #[test]
    fn spots_agree(case in cases(rules(), plane(), 10)) {
        hold_to_reference(&scattered(case), tuned);
    }
}

/// The tests above would also pass if the general kernels ran throughout.
#[test]
fn circuits_are_found_and_then_shortened_on_avx2() {
    let rules = ["B3678/S34678", "B3-j6i/S23-c4i", "B2o3m/S2-pH", "B2-a35/S12History"];
    for level in levels().into_iter().filter(|level| format!("{level:?}").starts_with("Avx2")) {
        for text in rules {
            let start = Snapshot::new(parse(text), Pattern::default());
            let mut tiles = Tiles::with_vectors(&start, &Options::default(), level).unwrap();
            let is_new = [1 << 10, 1 << 15, 1 << 28].map(|work| tiles.tune_as_after(work));
            assert_eq!(is_new, [false, true, true], "{text}");
        }
    }
}

#[test]
fn a_change_of_circuit_in_mid_run_changes_nothing() {
    let start = Snapshot::new(parse("B3-j6i/S23-c4i"), soup(Rect::new(0, 0, 500, 500), 2, 1));
    // The narrowest vectors have no shuffles, and would take too long.
    let mut patterns = tiles::at_every_width(&start).into_iter().skip(1).map(|mut engine| {
        engine.advance(&2000u32.into()).unwrap();
        engine.pattern()
    });
    let first = patterns.next();
    assert!(patterns.all(|pattern| Some(pattern) == first));
}
