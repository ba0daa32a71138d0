use std::sync::Arc;

use cellarium_core::rule::{Counts, RangeCounts};
use cellarium_core::topology::{Size, Torus};
use cellarium_core::{
    Automaton, BigUint, Canceled, Pattern, Point, Rect, Rule, Snapshot, Transition,
};
use proptest::prelude::*;

use super::cases::*;
use super::{config, hold_to_reference};
use cellarium_engine::internals::Engine;
use cellarium_engine::{Error, Options, Tiles};

pub(crate) fn at_every_width(start: &Snapshot) -> Vec<Box<dyn Engine>> {
    let engine =
        |level| Box::new(Tiles::with_vectors(start, &Options::default(), level).unwrap()) as _;
    cellarium_engine::internals::levels().into_iter().map(engine).collect()
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn counts_agree(case in cases(count_rules(), grids(), 30)) {
        hold_to_reference(&case, at_every_width);
    }

    #[test]
    fn sleeping_tiles_agree(case in cases(Just(Rule::life()), grids(), 400)) {
        hold_to_reference(&case, at_every_width);
    }

    #[test]
    fn phases_agree(case in cases(phased_rules(), grids(), 30)) {
        hold_to_reference(&case, at_every_width);
    }

    #[test]
    fn phases_agree_in_spots(case in cases(phased_rules(), plane(), 8).prop_map(scattered)) {
        hold_to_reference(&case, at_every_width);
    }

    #[test]
    fn tables_agree(case in cases(table_rules(), grids(), 20)) {
        hold_to_reference(&case, at_every_width);
    }

    #[test]
    fn spots_agree(case in cases(prop_oneof![count_rules(), table_rules()], plane(), 24)) {
        hold_to_reference(&scattered(case), at_every_width);
    }

    #[test]
    fn ranges_agree(case in cases(range_rules(), grids(), 2)) {
        hold_to_reference(&case, at_every_width);
    }

    #[test]
    fn diagrams_and_functions_agree(case in cases(state_rules(), grids(), 6)) {
        hold_to_reference(&case, at_every_width);
    }
}

/// `reference` has no memory for such ranges, so the few cells are counted here. At the second, counts take 32 bits.
#[test]
fn wide_boxes_and_diamonds_count_right() {
    let shapes: [fn(Point) -> i64; 2] = [|at| at.reach() as i64, |at| at.x.abs() + at.y.abs()];
    let area = Rect::new(-400, -300, 800, 600);
    for (seed, (range, wraps)) in (0..).zip([(64, false), (70, true), (182, false)]) {
        let place = |number, axis| (noise(seed, [number, axis]) % 200) as i64;
        let mut cells: Vec<_> = (0..12)
            .map(|n| {
                (Point::new(2 * place(n, 0) - 200, place(n, 1) - 100), 1 + u8::from(n % 4 == 0))
            })
            .collect();
        cells.extend(wraps.then_some((area.corner(), 1)));
        let pattern: Pattern = cells.iter().copied().collect();
        let grid = Torus::new(if wraps { Size::new(800, 600) } else { Size::new(0, 0) });
        let wrap = |at: Point| {
            Point::new((at.x + 400).rem_euclid(800) - 400, (at.y + 300).rem_euclid(600) - 300)
        };
        for (own, distance) in (0..).zip(shapes) {
            let counted =
                Rect::new(0, 0, 1, 1).grow(range).points().filter(|&at| distance(at) <= range);
            let odd = || (0..7).map(|half| 2 * half + 1..=2 * half + 1).collect();
            let counts = RangeCounts::new(
                counted.map(|at| (at, if at == Point::ORIGIN { own } else { 1 })),
                odd(),
                odd(),
            );
            let automaton =
                Automaton::new(rule(3, Transition::Range(counts.into())).unwrap(), Arc::new(grid));
            let next = |at: Point| {
                let sees = |&&(cell, state): &&(Point, u8)| {
                    let apart = if wraps { wrap(cell - at) } else { cell - at };
                    state == 1 && distance(apart) <= range && (cell != at || own == 1)
                };
                match (pattern.get(at), cells.iter().filter(sees).count() % 2) {
                    (0 | 1, 1) => 1,
                    (1, _) => 2,
                    _ => 0,
                }
            };
            let expected: Pattern = area.points().map(|at| (at, next(at))).collect();
            for mut engine in at_every_width(&Snapshot::new(automaton, pattern.clone())) {
                engine.advance(&1u8.into()).unwrap();
                assert!(engine.pattern() == expected, "range {range}, shape {own}");
            }
        }
    }
}

fn life(cells: &[(i64, i64)], options: &Options) -> Tiles {
    let pattern: Pattern = cells.iter().map(|&(x, y)| (Point::new(x, y), 1)).collect();
    Tiles::new(&Snapshot::new(Rule::life(), pattern), options).unwrap()
}

const BLINKER: [(i64, i64); 3] = [(27, 28), (28, 28), (29, 28)];
const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

#[test]
fn a_blinker_sleeps_through_any_number_of_generations() {
    let mut tiles = life(&BLINKER, &Options::default());
    (0..3).for_each(|_| tiles.step(1).unwrap());
    assert!(tiles.is_asleep());
    let far: BigUint = BigUint::from(1u8) << 100;
    tiles.advance(&far).unwrap();
    assert_eq!((tiles.generation(), tiles.extent()), (far + 3u8, Some(Rect::new(28, 27, 1, 3))));
    assert!(tiles.work() < 50);
}

#[test]
fn the_tiles_behind_a_glider_are_freed() {
    let mut tiles = life(&GLIDER, &Options::default());
    tiles.step(100_000).unwrap();
    assert_eq!(tiles.extent(), Some(Rect::new(25_000, 25_000, 3, 3)));
    assert!(tiles.tiles() < 64);
}

/// Under a solid row, a square's count changes by all that a byte can hold, or by just more.
#[test]
fn counts_may_change_by_a_whole_row_of_a_long_range() {
    for range in [63, 64] {
        let (square, side) = (Rect::new(0, 0, 1, 1).grow(range), 2 * range + 1);
        let only = |count: i64| [count..=count].into_iter().collect();
        let counts = RangeCounts::new(square.points().map(|at| (at, 1)), only(side), only(0));
        let row: Pattern = Rect::new(-range, 0, side, 1).points().map(|at| (at, 1)).collect();
        let start = Snapshot::new(rule(2, Transition::Range(counts.into())).unwrap(), row);
        let born = Rect::new(0, -range, 1, side).points().filter(|at| at.y != 0);
        let born: Pattern = born.map(|at| (at, 1)).collect();
        for mut engine in at_every_width(&start) {
            engine.advance(&1u8.into()).unwrap();
            assert_eq!(engine.pattern(), born);
        }
    }
}

#[test]
fn a_restart_forgets_every_cell() {
    let start = Snapshot::new(Rule::life(), soup(Rect::new(-99, -99, 200, 200), 2, 1));
    let mut used = Tiles::new(&start, &Options::default()).unwrap();
    used.step(9).unwrap();
    used.restart(GLIDER.map(|(x, y)| (Point::new(x, y), 1)), 0).unwrap();
    let mut fresh = life(&GLIDER, &Options::default());
    used.step(1).and(fresh.step(1)).unwrap();
    assert_eq!(used.pattern(), fresh.pattern());
}

#[test]
fn threads_change_nothing() {
    // One soup settles; the other spreads, which makes tiles out of order.
    let spreading = Counts { birth: 0b1_1000, survival: 0b1_1000, ..Counts::LIFE };
    for (counts, side) in [(Counts::LIFE, 900), (spreading, 400)] {
        let rule = rule(2, Transition::Counts(counts)).unwrap();
        let start = Snapshot::new(rule, soup(Rect::new(0, 0, side, side), 2, 1));
        let [one, three] = [1, 3].map(|threads| {
            let mut options = Options::default();
            options.threads = threads;
            let mut tiles = Tiles::new(&start, &options).unwrap();
            tiles.step(2001).unwrap();
            (tiles.pattern(), tiles.work())
        });
        assert_eq!(one, three);
    }
}

#[test]
fn a_recount_agrees_with_a_count_whatever_came_between() {
    let start = Snapshot::new(Rule::life(), soup(Rect::new(0, 0, 500, 500), 2, 1));
    let mut options = Options::default();
    options.threads = 2;
    let mut tiles = Tiles::new(&start, &options).unwrap();
    for turn in 0..1500 {
        let at = Point::new(turn % 600, turn % 70 * 7);
        match noise(1, [turn as u64]) % 64 {
            0 => tiles.set(at, 1 - tiles.get(at)),
            1 => tiles.step(300),
            other => tiles.step([4, 4, 4, 8, 1, 7, 200, 0][other as usize % 8]),
        }
        .unwrap();
        assert_eq!(tiles.recount(), tiles.count(), "turn {turn}");
    }

    // Beacons that are asleep have 8 cells in one buffer and 6 in the other.
    let beacon = [(0, 0), (1, 0), (0, 1), (3, 2), (2, 3), (3, 3)];
    let row = (0..40).flat_map(|copy| beacon.map(|(x, y)| (Point::new(100 * copy + x, y), 1)));
    tiles.restart(row, 0).unwrap();
    for generation in 0..10 {
        assert_eq!(tiles.recount(), 40 * [6, 8][generation % 2]);
        tiles.step(1).unwrap();
    }
    assert!(tiles.is_asleep());
}

#[test]
fn a_failed_step_leaves_a_whole_generation() {
    let start = Snapshot::new(Rule::life(), soup(Rect::new(0, 0, 100, 100), 2, 1));
    let mut options = Options::default();
    options.memory = 20_000;
    let mut cramped = Tiles::new(&start, &options).unwrap();
    assert!(matches!(cramped.step(10_000), Err(Error::OutOfMemory { .. })));
    let mut roomy = Tiles::new(&start, &Options::default()).unwrap();
    roomy.step(cramped.elapsed()).unwrap();
    assert_eq!(cramped.pattern(), roomy.pattern());

    options.cancel.request();
    assert!(matches!(cramped.step(1), Err(Error::Canceled(Canceled::Interrupted))));
}

#[test]
fn a_pulsar_sleeps_in_a_long_step() {
    let arm =
        [2, 3, 4].into_iter().flat_map(|along| [(along, 1), (along, 6), (1, along), (6, along)]);
    let cells: Vec<_> = arm.flat_map(|(x, y)| [(x, y), (-x, y), (x, -y), (-x, -y)]).collect();
    let (mut far, mut near) =
        (life(&cells, &Options::default()), life(&cells, &Options::default()));
    far.advance(&(BigUint::from(1u8) << 100)).unwrap();
    near.step(1).unwrap();
    assert_eq!(far.pattern(), near.pattern());
}

#[test]
fn a_buffer_resizes_as_a_vector_does() {
    use cellarium_engine::internals::Buffer;

    // The lines in a huge page.
    let (huge, mut buffer, mut vector) = (1 << 15, Buffer::default(), Vec::new());
    for lines in [3, 1, huge - 1, huge, 5 * huge, 2, 3 * huge, 0, 9 * huge] {
        buffer.make_room(lines).unwrap();
        buffer.resize(lines);
        vector.resize(lines, 0);
        assert!(buffer.iter().map(|line| line.0).eq(vector.iter().map(|&word| [word; 8])));
        for (number, (line, word)) in (1..).zip(buffer.iter_mut().zip(&mut vector)) {
            (line.0, *word) = ([number; 8], number);
        }
    }
}
