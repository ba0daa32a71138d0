//! History, Super and Investigator, over every kind of base rule.

use std::sync::LazyLock;

use cellarium_core::{Point, Rect, Rule, State};
use proptest::prelude::*;
use proptest::sample::select;

use super::cases::*;
use super::families::parse;
use super::{config, hold_to_reference, jumps, tiles};

pub(crate) fn rules() -> impl Strategy<Value = Rule> {
    static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
        let bases = ["Life", "B2-a35/S12", "B24/S35H", "B2o3m/S2-pH", "B13/S012V", "B016/S04678"];
        let marked = |base| ["History", "Super", "Investigator"].map(|it| format!("{base}{it}"));
        bases.into_iter().flat_map(marked).map(|text| parse(&text)).collect()
    });
    select(RULES.clone())
}

/// The case with a soup of a few states, so that they meet one another often and others are absent.
fn with_few_states((mut case, seed): (Case, u64)) -> Case {
    let automaton = &case.start.automaton;
    let highest = [2, 3, 6, 7, 25, 25, 25, 25][seed as usize % 8];
    let states = (highest + 1).min(automaton.rule().states() as u64);
    let state = |at: Point| match noise(seed, [at.x as u64, at.y as u64]) % 8 {
        choice @ 0..5 => (noise(seed, [choice, at.x.div_euclid(8) as u64]) % states) as State,
        _ => 0,
    };
    let area = Rect::new(-12, -12, 24, 24).intersection(automaton.topology().size().rect());
    case.start.pattern =
        area.into_iter().flat_map(Rect::points).map(|at| (at, state(at))).collect();
    case
}

fn mixed(cases: impl Strategy<Value = Case>) -> impl Strategy<Value = Case> {
    (cases, any::<u64>()).prop_map(with_few_states)
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn tiles_agree(case in mixed(cases(rules(), grids(), 10))) {
        hold_to_reference(&case, tiles::at_every_width);
    }

    #[test]
    fn spots_agree(case in cases(rules(), plane(), 12)) {
        hold_to_reference(&scattered(case), tiles::at_every_width);
    }

    #[test]
    fn leaves_agree(case in mixed(cases(rules(), plane(), 10))) {
        hold_to_reference(&case, jumps::at_every_width);
    }
}
