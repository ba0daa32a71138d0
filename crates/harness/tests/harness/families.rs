//! The families that have kernels or backgrounds of their own, as they are spelled.

use std::sync::Arc;

use cellarium_core::rule::exchange;
use cellarium_core::topology::{Plane, Size, Topology, Torus};
use cellarium_core::{Automaton, BigInt, Pattern, Point, Rect, Rule, Snapshot, State};
use cellarium_engine::Hashlife;
use cellarium_engine::{Options, World};
use proptest::prelude::*;
use proptest::sample::select;

use super::cases::*;
use super::{config, hold_to_reference, jumps, tiles};

pub(crate) fn parse(text: &str) -> Rule {
    cellarium_notation::rule::parse(text).unwrap().unwrap()
}

fn triangular() -> impl Strategy<Value = String> {
    let shapes = select(vec![
        ("L", 12),
        ("LE", 3),
        ("LV", 9),
        ("LI", 6),
        ("LO", 6),
        ("LB", 9),
        ("LR", 3),
        ("HT", 3),
    ]);
    (shapes, any::<[u16; 2]>(), select(vec!["", "", "/3", "/6"])).prop_map(
        |((suffix, size), sets, states)| {
            let [b, s] = sets.map(|set| {
                "0123456789xyz"
                    .char_indices()
                    .filter(|it| it.0 <= size && set >> it.0 & 1 == 1)
                    .map(|it| it.1)
                    .collect::<String>()
            });
            format!("B{b}/S{s}{states}{suffix}")
        },
    )
}

/// Sixteen different numbers: plain or strobing blocks, or particles.
fn reversible() -> impl Strategy<Value = String> {
    let ends = select(vec![("M0", 15), ("M15", 0), ("2PCA4,0", 15)]);
    (ends, Just(Vec::from_iter(1..15)).prop_shuffle()).prop_map(
        |((first, last), middle): (_, Vec<u8>)| {
            format!(
                "{first},{},{last}",
                middle.iter().map(u8::to_string).collect::<Vec<_>>().join(",")
            )
        },
    )
}

fn any_blocks() -> impl Strategy<Value = String> {
    (select(vec![0, 0, 15, 6]), prop::collection::vec(0..16u8, 15), select(vec![0, 15])).prop_map(
        |(first, rest, last)| {
            format!(
                "M{first},{},{last}",
                rest[1..].iter().map(u8::to_string).collect::<Vec<_>>().join(",")
            )
        },
    )
}

fn lines() -> impl Strategy<Value = String> {
    prop_oneof![
        (0..256).prop_map(|number| format!("Rule{number}")),
        (0..2187).prop_map(|code| format!("C{code}K3R1")),
        (0..64).prop_map(|code| format!("C{code}K2R2")),
        (3..=8, any::<u32>())
            .prop_map(|(range, code)| format!("C{}K2R{range}", code % (4u32 << (2 * range)))),
        any::<u32>().prop_map(|code| format!("C{code}K4R2")),
    ]
}

const OTHERS: [&str; 22] = [
    "R1,C0,M1,S3..7,B3..4,NL",
    "R2,C3,S8-16,B9-12,NL",
    "R2,C0,S3-4,8,B0,4,6,N@DE54C5L",
    "23/03/3",
    "047/0358/5",
    "012345678/03/4",
    "R2,C4,S1-3,6,B0,6,8-10,NN",
    "b3s23f0123k4l01",
    "R2,B0,4,7,S2,6,F0-4,K5,8-9,L0-2,5,NN",
    "R1,B3,S2-3,F0-3,K4,L0-2,NL",
    "R2,B3-5,S0,2,5,G0-1-1,NB",
    "R3,B0,9-20,S8-18,G2-1-1,NM",
    "b2ae34ez5is135d0-1-1-1",
    "R2,D1,S3-5,B1,5,7,11,NN",
    "R1,D0,S2-3,B0,2,NM",
    "b24s12ce3aknr4t5dp",
    "W57",
    "W213",
    "JvN29",
    "Hutton32",
    "LifeInvestigator",
    "B016/S04678History",
];

fn rules() -> impl Strategy<Value = Rule> {
    let others = select(OTHERS.map(parse).to_vec());
    prop_oneof![2 => prop_oneof![triangular(), reversible(), any_blocks(), lines()].prop_map(|text| parse(&text)), 1 => others]
}

/// The case at a generation that may be in the rule's lead.
fn early(mut case: Case) -> Case {
    case.start.generation %= 5u8;
    case
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn tiles_agree(case in cases(rules(), grids(), 12)) {
        hold_to_reference(&early(case), tiles::at_every_width);
    }

    #[test]
    fn long_lines_agree(text in lines(), length in select(vec![0, 0, 1023, 1026, 4095, 4096, 4098, 8200]), is_ring: bool, seed: u64) {
        let (rule, size) = (parse(&text), Size::new(length, length.min(1)));
        let grid: Arc<dyn Topology> = if is_ring && length > 0 { Arc::new(Torus::new(size)) } else { Arc::new(Plane::new(size)) };
        // Cells at both ends of the grid, and on both sides of where two tiles meet.
        let end = i64::from(if length > 0 { length } else { 1024 << (seed % 2 * 2) }) / 2;
        let pieces = [-end - 6, -6, end - 6].map(|x| Rect::new(x, 0, 12, 1).intersection(size.rect()).unwrap());
        let pattern = pieces.into_iter().fold(Pattern::default(), |all, area| all.union(&soup(area, rule.states(), seed)));
        let start = Snapshot::new(Automaton::new(rule, grid), pattern);
        hold_to_reference(&Case { start, actions: [1, 4, 11].map(Action::Step).into() }, tiles::at_every_width);
    }

    #[test]
    fn spots_agree(case in cases(prop_oneof![triangular(), reversible()].prop_map(|text| parse(&text)), plane(), 6)) {
        hold_to_reference(&scattered(case), tiles::at_every_width);
    }

    #[test]
    fn leaves_agree(case in cases(rules().prop_filter("unaligned", Hashlife::runs), plane(), 12)) {
        hold_to_reference(&early(case), jumps::at_every_width);
    }

    #[test]
    fn worlds_agree(case in cases(rules(), grids(), 40).prop_filter("slow", |case| case.start.automaton.rule().range() < 3)) {
        hold_to_reference(&early(case), jumps::worlds);
    }

    #[test]
    fn forward_and_back_is_the_start(case in cases(reversible().prop_map(|text| parse(&text)), grids(), 1), far in 0..90u64) {
        let mut world = World::new(&case.start, &Options::default()).unwrap();
        prop_assume!(world.rewind(&0u8.into()).is_ok());
        world.step(far).unwrap();
        world.rewind(&(2 * far).into()).unwrap();
        assert_eq!(world.signed_generation(), BigInt::from(case.start.generation.clone()) - far);
        let mut resumed = World::new(&world.snapshot(), &Options::default()).unwrap();
        world.step(far).and(resumed.step(far)).unwrap();
        assert_eq!((world.pattern(), world.generation()), (case.start.pattern.clone(), case.start.generation));
        assert_eq!(resumed.pattern(), case.start.pattern);
    }
}

/// Runs a row on a ring and on the infinite line, and holds the true states of both to `next`.
fn agrees_with_a_plain_stepper(text: &str, next: impl Fn([State; 3]) -> State) {
    const WIDE: i64 = 151;
    let rule = parse(text);
    for (length, is_ring) in [(1, true), (7, true), (60, true), (WIDE, false)] {
        let whole = Rect::new(-length / 2, 0, length, 1);
        let pattern: Pattern =
            soup(if is_ring { whole } else { Rect::new(-4, 0, 9, 1) }, rule.states(), 5);
        let automaton = match is_ring {
            true => Automaton::new(rule.clone(), Arc::new(Torus::new(Size::new(length as u32, 1)))),
            false => rule.clone().into(),
        };
        let mut row: Vec<State> = whole.points().map(|at| pattern.get(at)).collect();
        let mut world =
            World::new(&Snapshot::new(automaton, pattern), &Options::default()).unwrap();
        for generations in [1, 1, 2, 7, 24] {
            for _ in 0..generations {
                let cell = |x: i64| row[x.rem_euclid(length) as usize];
                row = (0..length).map(|x| next([cell(x - 1), cell(x), cell(x + 1)])).collect();
            }
            world.step(generations).unwrap();
            let background = world.automaton().rule().background_at(&world.generation());
            let seen: Vec<State> =
                whole.points().map(|at: Point| exchange(world.get(at), background)).collect();
            assert_eq!(seen, row, "{text} on {length} cells");
            assert!(background == 0 || !is_ring);
        }
    }
}

#[test]
fn all_elementary_rules_hold_true_states() {
    for number in 0..=255u8 {
        agrees_with_a_plain_stepper(&format!("Rule{number}"), |[w, c, e]| {
            number >> (4 * w + 2 * c + e) & 1
        });
    }
}

#[test]
fn totalistic_codes_hold_true_states() {
    for code in (0..2187u32).step_by(13) {
        agrees_with_a_plain_stepper(&format!("C{code}K3R1"), |[w, c, e]| {
            (code / 3u32.pow((w + c + e).into()) % 3) as State
        });
    }
}
