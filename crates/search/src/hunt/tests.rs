use std::collections::BTreeMap;

use cellarium_analysis::Classification;
use cellarium_core::{Pattern, Rule};
use cellarium_engine::World;
use cellarium_io::Overrides;
use cellarium_notation::rule::space::Space;
use serde_json::Value;

use super::*;
use crate::rule_space::{RuleRange, ends};

fn rule(name: &str) -> Rule {
    Library::default().automaton(name, None).unwrap().rule().clone()
}

fn load(rle: &str, rule: &str) -> Snapshot {
    Library::default().load(rle, &Overrides::new(Some(rule.into()), None)).unwrap().snapshot
}

fn hunt_on(threads: usize, start: &Snapshot, options: Value) -> (Vec<Record>, Summary) {
    let (options, mut engine) =
        (serde_json::from_value(options).unwrap(), engine::Options::default());
    engine.threads = threads;
    let no_lua: Compiler = |_, _| Err("these tests have no conditions".into());
    let hunt =
        Hunt::open(&Library::default(), start, &options, &Default::default(), no_lua).unwrap();
    let mut records = Vec::new();
    let summary = hunt.run(&engine, |event| {
        if let Event::Find(record) = event {
            records.push(record.clone());
        }
        Ok(())
    });
    (records, summary.unwrap())
}

fn hunt(start: &Snapshot, options: Value) -> Vec<Record> {
    hunt_on(1, start, options).0
}

fn classified(pattern: &Pattern, name: &str) -> Classification {
    let start = Snapshot::new(rule(name), pattern.clone());
    cellarium_analysis::classify(&start, &Default::default(), &Default::default()).unwrap()
}

#[test]
fn two_cells_come_back_in_as_many_ways_as_others_have_counted() {
    let (records, summary) = hunt_on(1, &load("obo!", "Life"), json!({ "box": "5x5" }));
    assert_eq!(
        (records.len(), summary.finds, summary.ending, summary.given_up),
        (527, 527, Ending::Exhausted, 0)
    );
}

#[test]
#[ignore = "takes some seconds"]
fn three_and_four_cells_do_too() {
    for (rle, size, count) in [("3o!", "5x5", 51_154), ("3o$bo!", "3x4", 103_662)] {
        assert_eq!(hunt_on(2, &load(rle, "Life"), json!({ "box": size })).1.finds, count);
    }
}

/// For each family and each size of grid: a pattern, a rule of the family, a box and a population.
const SAMPLES: [(&str, &str, u32, u32); 12] = [
    ("o$b2o!", "Life", 3, 9),
    ("o$b2o!", "Life", 9, 4),
    ("o$b2o!", "B2/S34H", 4, 16),
    ("2o$b2o$bo!", "B2/S1V", 6, 36),
    ("A$.2A!", "/2/3", 4, 8),
    ("A.A$.B!", "/2/3", 4, 8),
    ("2A$2B$2C!", "/2/4", 5, 12),
    ("2o$o!", "B0/S", 4, 6),
    ("o$b2o!", "B0/S8", 3, 9),
    ("3o$obo!", "R2,C0,S,B", 5, 14),
    ("A$.2A!", "R2,C3,S,B,NN", 15, 12),
    ("3o$o!", "R2,C0,S,B0,NH", 5, 10),
];

fn sample(start: &Snapshot, side: u32, cells: u32) -> Vec<Record> {
    hunt(start, json!({ "box": format!("{side}x{side}"), "max_population": cells, "limit": 30 }))
}

#[test]
fn every_record_is_true_under_its_smallest_and_its_largest_rule() {
    for (rle, like, side, cells) in SAMPLES {
        let start = load(rle, like);
        let records = sample(&start, side, cells);
        assert!(!records.is_empty(), "{like}");
        for record in records {
            let [small, large] = [&record.min_rule, &record.max_rule];
            for (pattern, name) in [
                (&start.pattern, small),
                (&start.pattern, large),
                (&load(&record.rle, small).pattern, large),
            ] {
                let (ours, theirs) = (json!(record), json!(classified(pattern, name)));
                assert_eq!(theirs["onset"], 0, "{ours}");
                for key in ["kind", "period", "dx", "dy", "speed", "min_population"] {
                    assert_eq!(ours[key], theirs[key], "{key} of {ours} under {name}");
                }
            }
        }
    }
}

/// The generation at which a pattern first is `goal`, if it stays within a square box and a population till then.
fn brute_force(start: &Snapshot, goal: &Pattern, side: u32, cells: u32) -> Option<u64> {
    let mut world = World::new(start, &Default::default()).unwrap();
    let background = world.background();
    for generation in 1..=GENERATIONS {
        world.step(1).unwrap();
        let (pattern, bounds) = (world.pattern().at_origin(), world.bounds());
        if bounds.is_some_and(|it| it.width.max(it.height) > side.into())
            || world.population() > cells.into()
        {
            return None;
        } else if pattern == goal.at_origin()
            && (pattern.is_empty() || world.background() == background)
        {
            return Some(generation);
        } else if pattern.is_empty() {
            return None;
        }
    }
    None
}

const GENERATIONS: u64 = 24;

/// Checks a hunt in `range` against each of its rules, and gives the number in which the goal is reached.
fn compare(
    rle: &str,
    target: Option<&str>,
    range: &str,
    by_letter: bool,
    [side, cells]: [u32; 2],
) -> usize {
    let [min, max] = ends(&Library::default(), range, None).unwrap().map(|it| it.rule().clone());
    let options = json!({
        "box": format!("{side}x{side}"), "rules": range, "totalistic": !by_letter, "target": target,
        "max_population": cells, "max_generations": GENERATIONS,
    });
    let start = load(rle, min.name());
    let goal = target.map_or(start.pattern.clone(), |it| load(it, min.name()).pattern);
    let rules = |min: &Rule, max: &Rule| {
        let range = RuleRange::new(min, max, by_letter).unwrap();
        (0..range.size().unwrap()).map(move |index| range.get(index).unwrap())
    };
    let mut found = BTreeMap::new();
    for record in hunt(&start, options) {
        for rule in rules(&rule(&record.min_rule), &rule(&record.max_rule)) {
            assert_eq!(found.insert(rule.name().to_owned(), record.period), None, "ranges overlap");
        }
    }
    let tried = rules(&min, &max).filter_map(|rule| {
        let time =
            brute_force(&Snapshot::new(rule.clone(), start.pattern.clone()), &goal, side, cells);
        Some((rule.name().to_owned(), time?))
    });
    assert_eq!(found, tried.collect(), "{rle} in {range}");
    found.len()
}

#[test]
fn the_ranges_cover_exactly_the_rules_that_brute_force_finds() {
    let lopsided =
        "R2,C0,S,B,NW0010000900012100030000001..R2,C0,S1-4,B1-4,NW0010000900012100030000001";
    for (rle, target, range, limits) in [
        ("3o!", None, "B/S..B1234/S1234", [6, 99]),
        ("bo$2bo$3o!", None, "B3/S..B2345/S1234", [12, 9]),
        ("o$b2o!", None, "B/S..B1e2acek3ai/S0", [5, 99]),
        ("obo$obo!", None, "B/S..B1ce2ac3i/S01e", [20, 99]),
        ("o$b2o!", None, "B/S..B2acek/S0", [40, 99]),
        ("2o$o!", None, "B/SV..B0123/S0124V", [7, 99]),
        ("2o$o!", None, "B1/S..B01234/S0178", [8, 99]),
        ("2A$2B$2C!", None, "//4..0123/1234/4", [7, 12]),
        ("2o$o!", None, "R2,C0,S,B,N+..R2,C0,S1-2,8,B0-3,7,N+", [9, 99]),
        ("2o$o!", None, lopsided, [9, 99]),
        ("3o$bo!", Some("bo$3o$3o!"), "B/S..B1234/S1234", [6, 99]),
        ("2o$o!", Some("2o$2o!"), "B/S..B1234/S0123", [6, 99]),
        ("2o$o!", Some("!"), "B/S..B0123/S0128", [6, 99]),
    ] {
        let found = compare(rle, target, range, range.contains('a'), limits);
        assert!(found > 0, "{rle} in {range}");
    }
}

#[test]
fn so_they_do_around_a_find_of_each_family() {
    for (rle, like, side, cells) in SAMPLES {
        let records = sample(&load(rle, like), side, cells);
        let best = records
            .iter()
            .filter(|it| it.period <= GENERATIONS)
            .max_by_key(|it| it.period)
            .unwrap();
        let (space, values) =
            Space::of(&[&rule(&best.min_rule), &rule(&best.max_rule)], true).unwrap();
        // Some of the conditions that it depends on are set free.
        let is_needed = |&index: &usize| {
            values[0][index] == values[1][index] && Some(index) != space.empty_birth()
        };
        let needed: Vec<usize> = (0..values[0].len()).filter(is_needed).collect();
        let ends = [0, 1].map(|value| {
            let mut end = values[0].clone();
            needed.iter().step_by(needed.len().div_ceil(6)).for_each(|&index| end[index] = value);
            space.spell(&end)
        });
        assert!(compare(rle, None, &ends.join(".."), true, [side, cells]) > 0);
    }
}

#[test]
fn keeping_generations_leaves_the_rules_that_start_alike() {
    let start = load("bo$2bo$3o!", "Life");
    let [glider] = &hunt(&start, json!({ "box": "9x9", "keep": 100 }))[..] else {
        panic!("one range")
    };
    let range = classified(&start.pattern, "Life");
    assert_eq!(
        (Some(&glider.min_rule), Some(&glider.max_rule)),
        (range.min_rule.as_ref(), range.max_rule.as_ref())
    );

    let all = hunt(&load("o$b2o!", "Life"), json!({ "box": "3x3" }));
    let own = all.iter().max_by_key(|record| record.period).unwrap().min_rule.clone();
    let start = load("o$b2o!", &own);
    let after = |name: &str| {
        let mut world =
            World::new(&Snapshot::new(rule(name), start.pattern.clone()), &Default::default())
                .unwrap();
        [(); 2].map(|()| world.step(1).map(|()| world.pattern()).unwrap())
    };
    let names = |records: Vec<Record>| {
        BTreeMap::from_iter(records.into_iter().map(|it| (it.min_rule, it.max_rule)))
    };
    let mut all = names(all);
    all.retain(|min, _| after(min) == after(&own));
    assert_eq!(names(hunt(&start, json!({ "box": "3x3", "keep": 2 }))), all);
}

#[test]
fn threads_shards_and_checkpoints_change_nothing() {
    let (start, folder) = (load("3o$bo!", "Life"), tempfile::tempdir().unwrap());
    let options = json!({ "box": "3x3" });
    let with = |key: &str, value: Value, mut options: Value| {
        options[key] = value;
        options
    };
    let whole = hunt(&start, options.clone());
    assert!(whole.len() > 1000, "{}", whole.len());
    assert!(hunt_on(3, &start, options.clone()).0 == whole);

    let sorted = |mut records: Vec<Record>| {
        records.sort_by(|a, b| a.min_rule.cmp(&b.min_rule));
        records
    };
    let shard = |number| hunt(&start, with("shard", json!(format!("{number}/3")), options.clone()));
    assert!(sorted((1..=3).flat_map(shard).collect()) == sorted(whole.clone()));

    let saved = with("checkpoint", json!(folder.path().join("hunt.json")), options);
    for limit in [300, 7, 900] {
        let (records, summary) = hunt_on(2, &start, with("limit", json!(limit), saved.clone()));
        assert!(records == whole[..limit] && summary.ending == Ending::Limit);
    }
    assert!(hunt(&start, saved) == whole);
}
