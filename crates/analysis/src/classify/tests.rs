use std::collections::HashMap;

use cellarium_core::{Bounds, Cell, Pattern};
use cellarium_io::{Library, Overrides};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;

const GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$\
                   10bo5bo7bo$11bo3bo$12b2o!";

fn load(pattern: &str, rule: &str) -> Snapshot {
    Library::default().load(pattern, &Overrides::new(Some(rule.into()), None)).unwrap().snapshot
}

fn life(pattern: &str) -> Snapshot {
    load(pattern, "B3/S23")
}

/// Life patterns, each with the place of its corner.
fn arranged(patterns: &[(&str, i64, i64)]) -> Snapshot {
    let placed = patterns.iter().map(|&(name, x, y)| life(name).pattern.at_origin().shift(x, y));
    Snapshot::new(Automaton::default(), placed.fold(Pattern::default(), |all, one| all.union(&one)))
}

fn within(pattern: &Snapshot, generations: u64) -> Classification {
    let options = Options { generations: Some(generations.into()), ..Options::default() };
    classify(pattern, &options, &engine::Options::default()).unwrap()
}

#[track_caller]
fn expect(pattern: &Snapshot, facts: Value) {
    let record =
        json!(classify(pattern, &Options::default(), &engine::Options::default()).unwrap());
    for (key, value) in facts.as_object().unwrap() {
        assert_eq!(record.get(key), Some(value), "{key} in {record}");
    }
}

#[test]
fn statistics_are_the_communitys() {
    expect(
        &life("blinker"),
        json!({"period": 2, "mod": 1, "heat": 4.0, "rotor": 4, "stator": 1,
        "volatility": 0.8, "strict_volatility": 0.8, "symmetry": "D4_+1", "width": 3, "height": 3}),
    );
    expect(
        &life("pulsar"),
        json!({"period": 3, "mod": 3, "min_population": 48, "max_population": 72,
        "mean_population": 58.6667, "heat": 42.6667, "rotor": 64, "stator": 24, "symmetry": "D8_1",
        "volatility": 0.7273, "strict_volatility": 0.7273, "structure": "strict"}),
    );
    expect(
        &life("pentadecathlon"),
        json!({"period": 15, "mod": 15, "mean_population": 20.9333,
        "heat": 22.4, "rotor": 80, "stator": 0, "volatility": 1.0, "strict_volatility": 1.0}),
    );
    expect(&life("glider"), json!({"mod": 2, "heat": 4.0, "rotor": null, "direction": "diagonal"}));
    expect(&life("lwss"), json!({"mod": 2, "heat": 11.0, "mean_population": 10.5, "speed": "c/2"}));
    // No cell of this one has period 6.
    let both = arranged(&[("pulsar", 0, 0), ("blinker", 30, 0)]);
    expect(&both, json!({"period": 6, "strict_volatility": 0.0, "structure": "constellation"}));
    expect(&life("2ob2o$2ob2o!"), json!({"structure": "pseudo", "objects": {"xs4_33": 2}}));
}

#[test]
fn rule_ranges() {
    for (name, least, most) in [
        ("glider", "B3aijn/S2ae3jnr", "B2ikn34-r5-n678/S0234-k5678"),
        ("lwss", "B3aij/S2eik3aijnr", "B2kn345-a67e8/S1e234-aw5-jy6-kn78"),
        ("blinker", "B3i/S2i", "B2-a345678/S01c2345678"),
        ("block", "B/S3a", "B1e2-a345678/S012345678"),
    ] {
        expect(&life(name), json!({"min_rule": least, "max_rule": most}));
    }
    let counted = json!({"min_totalistic_rule": "B3/S23", "max_totalistic_rule": "B3678/S0235678"});
    expect(&life("glider"), counted);
}

#[test]
fn methuselahs_have_exact_lifespans() {
    let ash = json!({"xs4_33": 8, "xq4_153": 6, "xs6_696": 4, "xp2_7": 4, "xs5_253": 1, "xs7_2596": 1, "xs6_356": 1});
    expect(
        &life("r-pentomino"),
        json!({"kind": "ash", "onset": 1103, "population": 116, "objects": ash}),
    );
    expect(&life("diehard"), json!({"kind": "dies", "onset": 130, "population": 0}));
}

#[test]
fn objects_that_will_meet_have_not_settled() {
    let missing = arranged(&[("bo$2bo$3o!", 0, 0), ("block", 5000, 4000)]);
    expect(&missing, json!({"kind": "ash", "onset": 0}));
    let hitting = arranged(&[("bo$2bo$3o!", 0, 0), ("block", 5000, 5001)]);
    assert_eq!(within(&hitting, 10_000).kind, Kind::Unknown);
    assert!(within(&hitting, 30_000).onset.is_some_and(|onset| onset > 19_000));
}

#[test]
fn guns_and_puffers() {
    expect(&life(GUN), json!({"kind": "gun", "onset": 0, "period": 30, "objects": {"xq4_153": 1}}));
    let blinker_puffer =
        life("3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!");
    expect(
        &blinker_puffer,
        json!({"kind": "puffer", "period": 8, "dx": -4, "speed": "c/2", "objects": {"xp2_7": 1}}),
    );
    let highway =
        json!({"kind": "puffer", "period": 288, "speed": "c/12", "objects": {"xs4_33": 8}});
    expect(&life("6bo$4bob2o$4bobo$4bo$2bo$obo!"), highway);
}

#[test]
fn a_glider_on_the_line_of_a_trail_is_no_puffer() {
    let engine = json!({"kind": "puffer", "period": 288, "objects": {"xs4_33": 8}});
    expect(&life("soup:16x16:bench99642"), engine);
}

#[test]
fn a_stream_that_ends_is_no_gun() {
    let eaten = arranged(&[(GUN, 0, 0), ("2o$obo$2bo$2b2o!", 1023 + 4, 1009 + 4)]);
    assert_eq!(within(&eaten, 3000).kind, Kind::Unknown);
    expect(&eaten, json!({"kind": "oscillator", "period": 30}));
}

#[test]
fn grids_and_backgrounds() {
    expect(
        &load("glider", "B3/S23:T8,8"),
        json!({"kind": "oscillator", "period": 32, "min_rule": null}),
    );
    expect(&load("blinker", "B3/S23:T20,9"), json!({"apgcode": "xp2_7", "min_rule": "B3i/S2i"}));
    expect(&load("glider", "B3/S23:T0,10"), json!({"kind": "spaceship", "period": 40, "dy": 0}));
    expect(&load("glider", "B3/S23:T101,100"), json!({"onset": 0, "period": 40_400}));
    expect(&load("xq10_57tgi8", "B245/S3H"), json!({"period": 10, "apgcode": "xq10_hakid"}));
    expect(&load("2A$2B!", "/2/3"), json!({"speed": "c", "apgcode": "xq1_03_3"}));
}

#[test]
fn budgets_are_named() {
    let detail = |record: Classification| (record.kind, record.detail.unwrap());
    let short = detail(within(&life("acorn"), 4000));
    assert_eq!(
        short,
        (Kind::Unknown, "not settled after 4000 generations; raise --generations".into())
    );
    let seeds =
        classify(&load("soup:16x16", "B2/S"), &Options::default(), &engine::Options::default())
            .unwrap();
    assert!(seeds.exponent.is_some_and(|exponent| (1.8..2.2).contains(&exponent)), "{seeds:?}");
    assert!(matches!(detail(seeds), (Kind::Growing, detail) if detail.ends_with("--population")));
    let hurried = Options { time: Some(0.0), ..Options::default() };
    let hurried = classify(&life("acorn"), &hurried, &engine::Options::default()).unwrap();
    assert_eq!(detail(hurried), (Kind::Unknown, "out of time; raise --time".into()));
}

#[test]
fn only_a_boiling_grid_that_is_slow_to_step_gets_a_part_of_the_budget() {
    let (budget, options) = (Budget::new(None, u64::MAX), engine::Options::default());
    let settle = |soup, rule| {
        let start = load(soup, rule);
        let mut tracer = Tracer::new(&start.automaton, &options).unwrap();
        settle::settle(&mut tracer, &start, &budget, &options).unwrap()
    };
    let Settled { fate, effort, .. } = settle("soup:200x200", "R3,C2,S9-19,B9-19:T200,200");
    assert!(matches!(fate, Fate::Unsettled { limit: Limit::Generations, .. }), "{fate:?}");
    assert!((budget.effort / 3..budget.effort * 2 / 3).contains(&effort), "{effort}");

    let Settled { fate, effort, .. } = settle("soup:455x455", "B1357/S1357:T455,455");
    assert!(matches!(fate, Fate::Periodic(motion) if motion.period == 4095), "{fate:?}");
    assert!(effort > budget.effort / 3, "{effort}");
}

#[test]
fn a_grid_that_has_filled_up_is_not_growing() {
    let kind = |generations: u64| {
        let options = Options { generations: Some(generations.into()), ..Options::default() };
        let start = load("soup:30x30", "B34/S34:T400,400");
        classify(&start, &options, &engine::Options::default()).unwrap().kind
    };
    assert_eq!([800, 1700].map(kind), [Kind::Growing, Kind::Unknown]);
}

#[test]
fn a_huge_pattern_is_never_listed() {
    let side = BigUint::from(1u8) << 40u8;
    let square = Bounds { x: 0.into(), y: 0.into(), width: side.clone(), height: side };
    let full = Snapshot::new(load("o!", "B3/S012345678").automaton, Pattern::filled(&square, 1));
    let dying = Snapshot::new(load("o!", "B/S").automaton, full.pattern.clone());
    expect(&dying, json!({"kind": "dies", "onset": 1}));
    let still = Snapshot::new(load("o!", "B/S012345678").automaton, full.pattern);
    expect(&still, json!({"kind": "still_life", "onset": 0, "apgcode": null}));
}

/// The onset and the period by remembering every generation, if there is a cycle within `limit`.
fn by_brute_force(start: &Snapshot, limit: u64) -> Option<(u64, u64)> {
    let mut world = World::new(start, &engine::Options::default()).unwrap();
    let (mut seen, beat) = (HashMap::new(), start.automaton.rule().phases().len() as u64);
    for age in 0..limit {
        let is_finite = start.automaton.topology().size().is_finite();
        let pattern = if is_finite { world.pattern() } else { world.pattern().at_origin() };
        let cells: Vec<Cell> = pattern.cells().unwrap().collect();
        if let Some(onset) = seen.insert((cells, age % beat), age) {
            return Some((onset, age - onset));
        }
        world.step(1).unwrap();
    }
    None
}

const RULES: [&str; 10] = [
    "B3/S23",
    "B36/S125",
    "B3678/S34678",
    "B2/S34H",
    "B245/S3H",
    "B2o/S2m34H",
    "345/3/6",
    "23/3/3",
    "B013568/S01",
    "B2-a/S12",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn cycles_agree_with_brute_force(
        rule in prop::sample::select(&RULES[..]),
        grid in prop::sample::select(&["", ":T7,6", ":P9,8", ":K8*,7"][..]),
        seed: u16,
        generation in 0..2u8,
    ) {
        let start = load(&format!("soup:5x5:{seed}"), &format!("{rule}{grid}")).at(generation);
        let record = within(&start, 300);
        match by_brute_force(&start, 150) {
            Some((onset, period)) => {
                prop_assert_eq!(record.onset, Some(onset));
                prop_assert!(record.kind == Kind::Dies || record.period == Some(period.into()), "{:?}", record);
            }
            None => prop_assert!(!record.kind.is_periodic() || record.onset >= Some(1) || record.period > Some(149.into())),
        }
    }

    #[test]
    fn an_apgcode_names_the_object_however_it_lies(
        rule in prop::sample::select(&RULES[..]),
        seed: u16,
        (turn, age, x, y) in (0..12usize, 0..40u64, -99..99i64, -99..99i64),
    ) {
        let soup = load(&format!("soup:6x6:{seed}"), rule);
        for code in within(&soup, 300).objects.unwrap_or_default().into_keys() {
            let object = load(&code, rule);
            let record = within(&object, 300);
            prop_assert_eq!((record.onset, record.apgcode.as_ref()), (Some(0), Some(&code)));

            let mut world = World::new(&object, &engine::Options::default()).unwrap();
            world.step(age).unwrap();
            let turns = object.automaton.rule().symmetries();
            let mut moved = world.snapshot();
            moved.pattern = moved.pattern.transform(turns[turn % turns.len()]).unwrap().shift(x, y);
            prop_assert_eq!(within(&moved, 300).apgcode, Some(code.clone()));

            // It is the same object at both ends of its range.
            for end in [record.min_rule, record.max_rule].into_iter().flatten() {
                let there = Snapshot::new(load("o!", &end).automaton, object.pattern.clone());
                let there = within(&there, 300);
                prop_assert_eq!((there.onset, &there.period, &there.heat), (Some(0), &record.period, &record.heat));
            }
        }
    }
}
