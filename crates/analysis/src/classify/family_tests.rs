//! Tests that objects are the same wherever, whenever and however they start, under rules with phases,
//! backgrounds and other lattices.

use std::collections::{BTreeSet, HashMap};

use cellarium_core::{Cell, Pattern, Transform};
use cellarium_io::{Library, Overrides};

use super::*;

/// Rules, with the number of symmetries that each has.
const RULES: [(&str, usize); 23] = [
    ("B45/S34L", 12),
    ("B456/S12L", 12),
    ("B2/S12LE", 12),
    ("B3/S23LI", 12),
    ("345/4/3L", 12),
    ("R2,C0,S9-14,B11-15,NL", 12),
    ("B2/S12HT", 6),
    ("BBM", 8),
    ("Critters", 8),
    ("MargSingRot", 4),
    ("Sand", 2),
    ("PCA_4", 4),
    ("Rule164", 2),
    ("Rule184", 1),
    ("Rule35", 1),
    ("Rule173", 1),
    ("C20K2R2", 2),
    ("23/0123478/3", 8),
    ("b3s23f012345678kl012345678", 8),
    ("b3s23d1-1", 8),
    ("b3s23d", 8),
    ("LifeInvestigator", 8),
    ("JvN29", 1),
];

/// Objects that small soups seldom leave.
const RARE: [(&str, &str); 8] = [
    ("R2,C0,S9-14,B11-15,NL", "xs13_67776"),
    ("345/4/3L", "xp135_25572"),
    ("B45/S34L", "xq7_659b6"),
    ("Critters", "xq4_0ci"),
    ("MargSingRot", "xq28_107"),
    ("C20K2R2", "xq9_10111011"),
    ("b3s23d", "xq4_123_14_14"),
    ("PCA_4", "xq180_1_52"),
];

fn load(pattern: &str, rule: &str) -> Snapshot {
    Library::default().load(pattern, &Overrides::new(Some(rule.into()), None)).unwrap().snapshot
}

fn soup(rule: &str, seed: u32) -> Snapshot {
    let is_line = load("o!", rule).automaton.rule().lattice().geometry().dimensions == 1;
    load(
        &format!(
            "soup:{}:{seed}",
            if is_line { "14x1" } else { ["6x5", "6x5", "4x3"][seed as usize % 3] }
        ),
        rule,
    )
}

fn record(pattern: &Snapshot) -> Classification {
    let (generations, population) = (Some(400u64.into()), Some(400u64.into()));
    let options = Options { generations, population, ..Options::default() };
    classify(pattern, &options, &engine::Options::default()).unwrap()
}

fn after(start: &Snapshot, generations: u64) -> Snapshot {
    let mut world = World::new(start, &engine::Options::default()).unwrap();
    world.step(generations).unwrap();
    world.snapshot()
}

fn turned(start: &Snapshot, turn: Transform) -> Snapshot {
    let pattern = start.automaton.rule().transform(&start.pattern, turn).unwrap();
    Snapshot::new(start.automaton.clone(), pattern).at(start.generation.clone())
}

#[test]
fn the_symmetries_are_those_that_keep_a_soups_future() {
    for (name, order) in RULES {
        let start = soup(name, 0).at(1u8);
        let rule = start.automaton.rule();
        assert_eq!(rule.symmetries().len(), order, "{name}");
        for &turn in rule.symmetries() {
            let image = after(&turned(&start, turn), 3);
            assert_eq!(image.pattern, turned(&after(&start, 3), turn).pattern, "{name}, {turn:?}");
        }
    }
}

#[test]
fn an_object_is_the_same_wherever_whenever_and_however_it_starts() {
    for (name, _) in RULES {
        let objects = |seed| record(&soup(name, seed)).objects.unwrap_or_default().into_keys();
        let rare = RARE.iter().filter(|it| it.0 == name).map(|it| it.1.into());
        let codes: BTreeSet<String> = (0..8).flat_map(objects).chain(rare).collect();
        assert!(!codes.is_empty(), "no soup of {name} left objects");
        for code in codes {
            let object = load(&code, name);
            let (rule, expected) = (object.automaton.rule(), record(&object));
            assert_eq!(
                (expected.onset, expected.apgcode.as_ref()),
                (Some(0), Some(&code)),
                "{name}"
            );
            assert_eq!(expected.structure, Some(Structure::Strict), "{code} in {name}");
            for (age, &turn) in (1..).zip(rule.symmetries().iter().cycle().take(12)) {
                let mut image = turned(&after(&object, age), turn);
                // The first move of a few that the rule allows, at a later time.
                let moves = Rect::new(-7 * age as i64, 5 - age as i64, 2, 2).points();
                let mut moves = moves.flat_map(|by| (age..age + 6).map(move |delay| (by, delay)));
                let (by, delay) =
                    moves.find(|&(by, delay)| rule.period().allows(by, delay)).unwrap();
                (image.pattern, image.generation) =
                    (image.pattern.shift(by.x, by.y), image.generation + delay);
                let facts = |it: &Classification| {
                    let names = (it.apgcode.clone(), it.speed.clone(), it.period.clone());
                    (it.kind, it.onset, names, it.direction, it.modulus, it.symmetry, it.structure)
                };
                assert_eq!(facts(&record(&image)), facts(&expected), "{name}, {turn:?}, age {age}");
            }
        }
    }
}

/// The onset and the period by comparing all pairs of generations, if there is a cycle within `limit`.
fn by_brute_force(start: &Snapshot, limit: u64) -> Option<(u64, u64)> {
    let (period, is_finite) =
        (start.automaton.rule().period(), start.automaton.topology().size().is_finite());
    let mut world = World::new(start, &engine::Options::default()).unwrap();
    let mut seen: HashMap<Vec<Cell>, Vec<(u64, Point)>> = HashMap::new();
    for age in 0..limit {
        let cells: Vec<Cell> = world.pattern().cells().unwrap().collect();
        let place = cells.first().filter(|_| !is_finite).map_or(Point::ORIGIN, |cell| cell.0);
        if age >= period.lead.into() || cells.is_empty() {
            let alike = seen.entry(cells.iter().map(|&(at, state)| (at - place, state)).collect());
            let alike = alike.or_default();
            if let Some((onset, _)) =
                alike.iter().find(|&&(then, was)| period.allows(place - was, age - then))
            {
                return Some((*onset, age - onset));
            }
            alike.push((age, place));
        }
        world.step(1).unwrap();
    }
    None
}

#[test]
fn cycles_agree_with_brute_force() {
    let grids = [
        "Rule110:T16,1",
        "Rule45:T15,1",
        "Critters:T6,6",
        "BBM:T8,6",
        "B45/S34L:T8,6",
        "B456/S12L:T8,0",
    ];
    for name in RULES.map(|rule| rule.0).into_iter().chain(grids) {
        for start in (0..8).map(|seed| soup(name, seed)) {
            let Some((onset, period)) = by_brute_force(&start, 120) else { continue };
            let record = record(&start);
            assert_eq!(record.onset, Some(onset), "{name}: {record:?}");
            let has_no_period = matches!(record.kind, Kind::Dies | Kind::StillLife);
            assert!(has_no_period || record.period == Some(period.into()), "{name}: {record:?}");
        }
    }
}

#[test]
fn a_ball_goes_the_way_that_its_place_and_time_say() {
    for (x, y, generation, dx, dy) in [(0, 0, 0u8, 1, 1), (1, 0, 0, -1, 1), (0, 0, 1, -1, -1i64)] {
        let pattern = Pattern::from_iter([(Point::new(x, y), 1)]);
        let ball = record(&Snapshot::new(load("o!", "BBM").automaton, pattern).at(generation));
        let motion = (Some(1u64.into()), Some(i64::into(dx)), Some(dy.into()));
        assert_eq!(
            ((ball.period, ball.dx, ball.dy), ball.apgcode.unwrap()),
            (motion, "xq1_1".into())
        );
    }
}

#[test]
fn what_never_changes_among_blocks_is_a_still_life() {
    let wall = record(&load("b2o$b2o!", "BBM"));
    assert_eq!((wall.kind, wall.period), (Kind::StillLife, Some(1u64.into())));
    assert_eq!(wall.apgcode.unwrap(), "xs4_66");
    assert_eq!(record(&load("2o$2o!", "BBM")).kind, Kind::Ash);
}

#[test]
fn nothing_repeats_before_the_background_does() {
    let particle = load("xq1_1", "Rule173");
    assert_eq!((&particle.generation, record(&particle).onset), (&1u8.into(), Some(0)));
    assert!(record(&particle.at(0u8)).onset >= Some(1));
}

#[test]
fn a_row_says_when_it_is_back_rotated() {
    let detail = |pattern| record(&load(pattern, "Rule170:T10,1")).detail.unwrap();
    assert_eq!(detail("2obo!"), "at generation 1 of its cycle it is back, rotated left by 1");
    assert_eq!(detail("o4bo!"), detail("2obo!"));
}

#[test]
fn a_ring_has_one_apgcode_wherever_it_is_cut() {
    let code = |pattern: &str| record(&load(pattern, "Rule90:T9,1")).apgcode.unwrap();
    let expected = code("3o2bo!");
    for pattern in ["o2b3o!", "o2bo3b2o!", "2o3bo2bo!", &expected] {
        assert_eq!(code(pattern), expected);
    }
}

#[test]
fn rule_ranges_are_given_only_where_they_are_right() {
    for name in ["Rule164", "BBM", "B45/S34L", "23/0123478/3"] {
        assert!((0..12).all(|seed| record(&soup(name, seed)).min_rule.is_none()), "{name}");
    }
}
