use std::collections::BTreeMap;

use cellarium_core::{Automaton, Snapshot};
use cellarium_notation::Library;
use cellarium_notation::soup::Recipe;

use super::searcher::{Ending, Limits, Searcher};
use super::*;
use crate::cycle::Tracer;
use crate::settle::{Budget, Fate, Inventory, settle};

const SAMPLE: &[u8] = include_bytes!("version-1.json");

fn automaton(rule: &str) -> Automaton {
    Library::default().automaton(rule, None).unwrap()
}

fn recipe() -> Recipe {
    Recipe::new(Default::default(), 0.5, Default::default()).unwrap()
}

fn searcher(automaton: &Automaton, generations: u64) -> Searcher {
    let limits = Limits { generations, population: 10_240, is_thorough: true };
    Searcher::new(automaton, recipe(), limits, &Default::default()).unwrap()
}

fn counts(searcher: &Searcher) -> BTreeMap<String, u64> {
    let equal = searcher.objects().chunk_by(u32::eq);
    equal.map(|codes| (searcher.text(codes[0]).into(), codes.len() as u64)).collect()
}

/// The classifier takes no ship off the field and remembers nothing from soup to soup.
#[test]
fn soups_leave_what_the_classifier_finds() {
    let rules = [
        "B3/S23",
        "B36/S125",
        "B3/S2-i34q",
        "B2o/S2m34H",
        "23/3/3",
        "B0123478/S01234678",
        "B01/S23",
        "R2,C0,M1,S6..9,B7..8,NM",
        "QuadLife",
    ];
    for rule in rules {
        let (automaton, options) = (automaton(rule), Default::default());
        let mut tracer = Tracer::new(&automaton, &options).unwrap();
        let (mut searcher, mut compared) = (searcher(&automaton, 3000), 0);
        for soup in 0..12 {
            if !matches!(searcher.run("test", soup).unwrap(), Ending::Settles(_)) {
                continue;
            }
            let pattern = recipe().pattern(&format!("test{soup}")).unwrap();
            let start = Snapshot::new(automaton.clone(), pattern);
            let ending = settle(&mut tracer, &start, &Budget::default(), &options).unwrap();
            let cells: Vec<_> = ending.snapshot.pattern.cells().unwrap().collect();
            let parts = match ending.fate {
                Fate::Parts(parts) => parts,
                Fate::Periodic(_) if cells.is_empty() => Vec::new(),
                Fate::Periodic(motion) => {
                    Vec::from_iter(tracer.cycle(&cells, ending.age, motion.period).unwrap())
                }
                other => panic!("{rule} soup {soup}: {other:?}"),
            };
            let expected = Inventory::default().count(&mut tracer, &parts).unwrap();
            assert_eq!(Some(counts(&searcher)), expected, "{rule} soup {soup}");
            compared += 1;
        }
        assert!(compared >= 4, "only {compared} soups of {rule} settled");
    }
}

#[test]
fn what_ran_before_changes_nothing() {
    let automaton = automaton("B368/S245");
    let mut experienced = searcher(&automaton, 2000);
    for soup in 0..60 {
        let mut fresh = searcher(&automaton, 2000);
        assert_eq!(experienced.run("test", soup).unwrap(), fresh.run("test", soup).unwrap());
        assert_eq!(counts(&experienced), counts(&fresh));
        assert_eq!(experienced.populations(), fresh.populations());
    }
}

#[test]
fn switch_engines_get_catagolues_labels() {
    let mut searcher = searcher(&Automaton::default(), 100_000);
    for (soup, name) in [(34352, "glider-producing"), (99642, "block-laying")] {
        assert_eq!(searcher.run("bench", soup).unwrap(), Ending::Grows);
        let [(label, 1)] = &Vec::from_iter(counts(&searcher))[..] else { panic!("one puffer") };
        assert_eq!(names::common_name(label), Some(&*format!("{name} switch engine")));
    }
}

#[test]
fn a_file_of_version_1_opens_and_resumes() {
    let census = Census::parse(SAMPLE).unwrap();
    assert_eq!((census.rule(), census.soups_done()), ("B3/S23", 5));
    assert_eq!(census.missing().unwrap(), "5 of 10 soups are not counted; shard 2 of 2 is missing");

    let folder = tempfile::tempdir().unwrap();
    let [resumed, unbroken] = ["resumed", "unbroken"].map(|name| folder.path().join(name));
    std::fs::write(&resumed, SAMPLE).unwrap();
    for (path, remaining) in [(&resumed, 5), (&unbroken, 10)] {
        let output = Some(path.clone());
        let options = Options { soups: 10, seed: "bench".into(), output, ..Options::default() };
        let mut search = Search::open(&Automaton::default(), &options).unwrap();
        assert_eq!(search.remaining(), remaining);
        search.run(&Default::default(), |_| Ok(())).unwrap();
    }
    assert_eq!(std::fs::read(resumed).unwrap(), std::fs::read(unbroken).unwrap());
}

#[test]
fn damaged_files_are_refused() {
    let text = std::str::from_utf8(SAMPLE).unwrap();
    let parse = |from: &str, to: &str| {
        assert!(text.contains(from), "{from}");
        Census::parse(text.replacen(from, to, 1).as_bytes()).unwrap_err()
    };
    assert_eq!(parse("cellarium-census", "other"), ParseError::Foreign);
    assert_eq!(parse("\"version\": 1", "\"version\": 3"), ParseError::Version(3));
    for (from, to) in [
        ("[[0,5]]", "[[5,0]]"),
        ("[[0,5]]", "[[0,5],[4,6]]"),
        ("[[0,5]]", "[[0,11]]"),
        ("[[0,5]]", "[[1,5]]"),
        ("\"shards\": 2", "\"shards\": 0"),
        ("\"density\":0.5", "\"density\":5"),
        ("[0,1,2]", "[2,1,0]"),
        ("\"objects\"", "\"things\""),
    ] {
        assert!(matches!(parse(from, to), ParseError::Damaged(_)), "{to}");
    }
    for length in 0..SAMPLE.len() - 1 {
        assert!(Census::parse(&SAMPLE[..length]).is_err());
    }
}
