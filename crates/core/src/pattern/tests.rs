//! Patterns are held to a sorted map of cells.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Bounds, Cell, Lattice, Point, Rect, State};

type Model = BTreeMap<Point, State>;

fn point(reach: i64) -> impl Strategy<Value = Point> {
    (-reach..reach, -reach..reach).prop_map(|(x, y)| Point::new(x, y))
}

/// Cells, and the same as a pattern whose blocks are aligned anyhow.
fn sample() -> impl Strategy<Value = (Model, Pattern)> {
    let place = prop_oneof![8 => point(12), 1 => point(300)];
    let cells = prop::collection::btree_map(place, prop_oneof![Just(1), 1..=255u8], 0..80);
    (cells, point(20)).prop_map(|(cells, by)| {
        let moved: Pattern = cells.iter().map(|(&at, &state)| (at - by, state)).collect();
        (cells, moved.shift(by.x, by.y))
    })
}

fn listed(pattern: &Pattern) -> Vec<Cell> {
    pattern.cells().unwrap().collect()
}

fn kept(cells: &Model, keep: impl Fn(&Point) -> bool) -> Vec<Cell> {
    cells.clone().into_iter().filter(|(at, _)| keep(at)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn measures_agree((cells, pattern) in sample()) {
        prop_assert_eq!(listed(&pattern), kept(&cells, |_| true));
        prop_assert_eq!(pattern.population(), cells.len().into());
        prop_assert_eq!(pattern.bounds(), Rect::around(cells.keys().copied()).map(Bounds::from));
        prop_assert_eq!(pattern.max_state(), cells.values().copied().max().unwrap_or(0));
    }

    #[test]
    fn set_operations_agree((ours, a) in sample(), (theirs, b) in sample()) {
        let both: Model = ours.clone().into_iter().chain(theirs.clone()).collect();
        prop_assert_eq!(listed(&a.union(&b)), kept(&both, |_| true));
        prop_assert_eq!(listed(&a.intersection(&b)), kept(&ours, |at| theirs.contains_key(at)));
        prop_assert_eq!(listed(&a.difference(&b)), kept(&ours, |at| !theirs.contains_key(at)));
    }

    #[test]
    fn views_agree((cells, pattern) in sample(), at in point(20), width in 0..40i64, height in 0..40i64) {
        let view = Rect::new(at.x, at.y, width, height);
        prop_assert_eq!(listed(&pattern.crop(&view.into())), kept(&cells, |&at| view.contains(at)));
        let mut states = vec![9; (width * height) as usize];
        pattern.rasterize(view, &mut states);
        let expected: Vec<State> = view.points().map(|at| cells.get(&at).copied().unwrap_or(0)).collect();
        prop_assert_eq!(states, expected);
    }

    #[test]
    fn transforms_agree((cells, pattern) in sample()) {
        for transform in [Lattice::Square, Lattice::Hex].into_iter().flat_map(Lattice::symmetries) {
            let moved: Model = cells.iter().map(|(&at, &state)| (transform.apply(at), state)).collect();
            prop_assert_eq!(listed(&pattern.transform(transform).unwrap()), kept(&moved, |_| true));
        }
    }

    #[test]
    fn equality_ignores_alignment((cells, pattern) in sample()) {
        let twin: Pattern = cells.clone().into_iter().collect();
        prop_assert_eq!(&pattern, &twin);
        prop_assert_eq!(pattern.fingerprint(), twin.shift(1234, -77).fingerprint());
        let recolored = twin.map_states(|state| state % 255 + 1);
        prop_assert_eq!(pattern == recolored, cells.is_empty());
        prop_assert_eq!(pattern.fingerprint() == recolored.fingerprint(), cells.is_empty());
    }

    #[test]
    fn rows_are_cells(start in point(20), planes in any::<[u64; 2]>()) {
        let mut builder = PatternBuilder::default();
        builder.row(start, &planes);
        let state = |i: i64| (planes[0] >> i & 1 | (planes[1] >> i & 1) << 1) as State;
        let cells: Pattern = (0..64).map(|i| (start + Point::new(i, 0), state(i))).collect();
        prop_assert_eq!(builder.finish(), cells);
    }
}

#[test]
fn a_huge_pattern_is_handled_whole() {
    let side: BigUint = (BigUint::from(1u8) << 100) + 3u8;
    let bounds =
        Bounds { x: (-5).into(), y: (-5).into(), width: side.clone(), height: side.clone() };
    let square = Pattern::filled(&bounds, 2);
    assert_eq!(square.population(), &side * &side);
    assert_eq!(square.bounds(), Some(bounds));
    assert_eq!(square.difference(&square.shift(1, 1)).population(), side * 2u8 - 1u8);
    assert_eq!((square.get(Point::new(-5, 9)), square.get(Point::new(-6, 9))), (2, 0));
    assert!(square.cells().is_err());
}
