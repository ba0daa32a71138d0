//! `hashlife` with its cells in two layers, as for streams of ships that pass each other.

use cellarium_core::{Pattern, Point, Rule, Snapshot};
use cellarium_engine::internals::Engine;
use cellarium_engine::{EngineKind, Hashlife, Options};
use proptest::prelude::*;

use super::cases::*;
use super::jumps::{glider, on_tiles, options, picture};
use super::{config, hold_to_reference};

/// Life's glider and lightweight spaceship, with their shifts in four generations.
fn ships() -> [(Pattern, Point); 2] {
    [(glider(), Point::new(1, 1)), (picture("o..o./....o/o...o/.oooo"), Point::new(2, 0))]
}

/// Two streams with these gaps, in periods, that head for each other, after so many `periods`. The second is `aside` so many rows.
fn streams((ship, shift): &(Pattern, Point), gaps: &[i64], aside: i64, periods: i64) -> Snapshot {
    let mut behind = -periods;
    let mut cells = Vec::new();
    for (index, gap) in gaps.iter().enumerate() {
        behind += gap;
        let place = |(at, state): (Point, u8)| {
            let (x, y) = (at.x - behind * shift.x, at.y - behind * shift.y);
            (if index % 2 == 0 { Point::new(x, y) } else { Point::new(-x, aside - y) }, state)
        };
        cells.extend(ship.cells().unwrap().map(place));
    }
    Snapshot::new(Rule::life(), cells.into_iter().collect())
}

fn uneven_gaps(count: u64) -> Vec<i64> {
    (0..count).map(|it| 10 + (it * it * it % 1009 % 23) as i64).collect()
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn layers_are_exact_whatever_flies(
        case in cases(prop_oneof![count_rules(), table_rules()].prop_filter("unaligned", Hashlife::runs), plane(), 40),
        (period, dx, dy) in (1..=8u32, -1..=1, -1..=1),
    ) {
        hold_to_reference(&case, |start| {
            let mut hashlife = Hashlife::new(start, &Options::default());
            hashlife.assume_streams(period, dx, dy);
            vec![Box::new(hashlife)]
        });
    }
}

#[test]
fn streams_pass_graze_or_crash_as_they_do_on_tiles() {
    for ship @ (_, shift) in &ships() {
        let (mut passed, mut crashed) = (0, 0);
        for aside in -14..=18 {
            let start = streams(ship, &[60, 1, 17, 12, 31, 14], aside, 0);
            let mut hashlife = Hashlife::new(&start, &Options::default());
            hashlife.assume_streams(4, shift.x as i32, shift.y as i32);
            for generations in [64u32, 3, 1024] {
                hashlife.advance(&generations.into()).unwrap();
            }
            assert_eq!(hashlife.pattern(), on_tiles(&start, 1091), "{shift:?}, {aside} aside");
            let is_whole = on_tiles(&start, 1088).population() == start.pattern.population();
            passed += u32::from(hashlife.passings() > Some(0));
            crashed += u32::from(!is_whole);
        }
        assert!(passed > 4 && crashed > 4, "{passed} passed and {crashed} crashed");
    }
}

#[test]
fn long_streams_are_noticed_in_mid_leap() {
    for ship @ (_, shift) in &ships() {
        let [start, end] = [32_000, 32_000 + (1 << 13)]
            .map(|periods| streams(ship, &uneven_gaps(3000), 30, periods));
        let mut hashlife = Hashlife::new(&start, &Options::default());
        hashlife.advance(&(1u32 << 15).into()).unwrap();
        assert_eq!(hashlife.pattern(), end.pattern);
        assert!(hashlife.passings() > Some(0), "{shift:?}");
    }
}

#[test]
fn layers_outlive_collections_or_are_given_up() {
    let start = streams(&ships()[0], &uneven_gaps(300), 20, 0);
    let expected = on_tiles(&start, 8192);
    for memory in [200 << 10, 600 << 10] {
        let mut hashlife = Hashlife::new(&start, &options(EngineKind::Hashlife, memory));
        hashlife.assume_streams(4, 1, 1);
        hashlife.advance(&8192u32.into()).unwrap();
        assert_eq!(hashlife.pattern(), expected, "{memory} bytes");
        assert!(hashlife.has_forgotten());
    }
}
