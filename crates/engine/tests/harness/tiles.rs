use cellarium_core::rule::{Counts, RangeCounts};
use cellarium_core::{BigUint, Canceled, Pattern, Point, Rect, Rule, Snapshot, Transition};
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

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn wide_boxes_and_diamonds_agree(mut case in cases(wide_rules(prop_oneof![12..15i64, Just(33)]), grids(), 1)) {
        case.actions = vec![Action::Step(1); 2];
        hold_to_reference(&case, at_every_width);
    }
}

proptest! {
    #![proptest_config(config(6))]

    #[test]
    fn counts_of_32_bits_agree(mut case in cases(wide_rules(Just(182)), plane(), 1)) {
        case.actions = vec![Action::Step(1)];
        case.start.pattern = case.start.pattern.cells().unwrap().step_by(9).collect();
        hold_to_reference(&case, at_every_width);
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
