use cellarium_core::rule::{Counts, Definition, Neighborhood};
use cellarium_core::{Lattice, Pattern, Snapshot};
use cellarium_engine::World;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::space::Motion;

/// Rows with `/` between them; a digit is a cell of the object with that number.
fn drawn(picture: &str) -> Vec<Vec<Cell>> {
    let mut objects = vec![Vec::new(); 9];
    for (y, row) in (0..).zip(picture.split('/')) {
        for (x, mark) in (0..).zip(row.chars()) {
            if let Some(number) = mark.to_digit(10) {
                objects[number as usize - 1].push((Point::new(x, y), 1));
            }
        }
    }
    objects.retain(|cells| !cells.is_empty());
    objects
}

fn after(rule: &Rule, cells: &[Cell], generations: u64) -> Pattern {
    let start = Snapshot::new(rule.clone(), cells.iter().copied().collect());
    let mut world = World::new(&start, &Default::default()).unwrap();
    world.step(generations).unwrap();
    world.pattern()
}

#[track_caller]
fn check(rule: &Rule, picture: &str, period: u64, (dx, dy): (i64, i64)) {
    let expected = drawn(picture);
    let mut cells = expected.concat();
    cells.sort_unstable();
    assert_eq!(after(rule, &cells, period), after(rule, &cells, 0).shift(dx, dy), "not periodic");
    let motion = Motion { period, shift: Point::new(dx, dy) };
    let found = objects(rule, Lap { cells: &cells, generation: 0, motion }, &Cancel::default());
    assert_eq!(found.unwrap().objects, expected);
}

#[test]
fn still_lifes() {
    let life = Rule::life();
    check(&life, "11.22/11.22", 1, (0, 0));
    check(&life, "11/11//1111/1..1", 1, (0, 0));
    check(&life, "11/1..1/..11", 1, (0, 0));
    check(&life, "11.22/11.22//33.44/33.44", 1, (0, 0));
}

#[test]
fn oscillators() {
    let life = Rule::life();
    check(&life, "..111//2.....3/2.....3/2.....3//..444", 2, (0, 0));
    check(&life, "11/1/...1/..11", 2, (0, 0));
    check(&life, "1/1/1/...22/...22", 2, (0, 0));
}

#[test]
fn flotillas() {
    let life = Rule::life();
    check(&life, ".1....2/..1....2/111..222", 4, (1, 1));
    // The spark of a heavyweight spaceship is no object.
    check(&life, "...11/.1....1/1/1.....1/111111", 4, (-2, 0));
}

#[test]
fn corners_that_a_hexagon_lacks_do_not_join() {
    let counts = Counts { neighborhood: Neighborhood::Hex, birth: 1 << 4, survival: 1 };
    let transition = Transition::Counts(counts);
    let definition = Definition::new(
        "B4/S0H".into(),
        cellarium_core::rule::Family::Hex,
        2,
        Lattice::Hex,
        transition,
    );
    check(&Rule::new(definition).unwrap(), ".1/2", 1, (0, 0));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    #[test]
    fn clusters_are_the_connected_groups(
        points in prop::collection::btree_set((0..30i64, 0..30i64), 0..80),
        gap in 1..5i64,
    ) {
        let mut cells: Vec<Cell> = points.iter().map(|&(x, y)| (Point::new(x, y), 1)).collect();
        let mut clusters = Clusters::default();
        clusters.find(&mut cells, gap);

        let mut sets = Sets::default();
        sets.reset(cells.len());
        for (a, &(here, _)) in (0..).zip(&cells) {
            let near = (0..).zip(&cells).filter(|(_, other)| (other.0 - here).reach() <= gap as u64);
            near.for_each(|(b, _)| sets.join(a, b));
        }
        let mut expected = vec![Vec::new(); sets.count()];
        sets.number().iter().zip(cells).for_each(|(&n, cell)| expected[n as usize].push(cell));
        prop_assert_eq!(clusters.iter().collect::<Vec<_>>(), expected);
    }
}
