use std::collections::BTreeMap;

use cellarium_core::soup::Recipe;
use cellarium_io::Library;

use super::*;
use crate::classify;

fn automaton(rule: &str) -> Automaton {
    Library::default().automaton(rule, None).unwrap()
}

fn cells(seed: &str, number: u64) -> Vec<Cell> {
    let recipe =
        Recipe::new(Default::default(), &Default::default(), Default::default(), 2).unwrap();
    recipe.pattern(&format!("{seed}{number}")).unwrap().cells().unwrap().collect()
}

fn runner(automaton: &Automaton, generations: u64) -> SoupRunner {
    let budget = Budget::new(Some(generations), 10_240);
    SoupRunner::new(automaton, budget, Care::Thorough, &Default::default()).unwrap()
}

fn counts(runner: &SoupRunner) -> BTreeMap<String, u64> {
    let equal = runner.objects().chunk_by(Code::eq);
    equal.map(|codes| (codes[0].to_string(), codes.len() as u64)).collect()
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
        "B3/S23|B36/S23",
        "B3/S23|B3/S23|B38/S238|B3/S23|B36/S23",
    ];
    for rule in rules {
        let (automaton, options) = (automaton(rule), Default::default());
        let (mut runner, mut compared) = (runner(&automaton, 3000), 0);
        for soup in 0..12 {
            if !matches!(runner.run(&cells("test", soup)).unwrap(), SoupEnd::Settles(_)) {
                continue;
            }
            let start = Snapshot::new(automaton.clone(), cells("test", soup).into_iter().collect());
            let record = classify(&start, &Default::default(), &options).unwrap();
            assert_eq!(counts(&runner), record.objects.unwrap_or_default(), "{rule} soup {soup}");
            compared += 1;
        }
        assert!(compared >= 4, "only {compared} soups of {rule} settled");
    }
}

#[test]
fn what_ran_before_changes_nothing() {
    let automaton = automaton("B368/S245");
    let mut experienced = runner(&automaton, 2000);
    for soup in 0..60 {
        let mut fresh = runner(&automaton, 2000);
        assert_eq!(
            experienced.run(&cells("test", soup)).unwrap(),
            fresh.run(&cells("test", soup)).unwrap()
        );
        assert_eq!(counts(&experienced), counts(&fresh));
        assert_eq!(experienced.populations(), fresh.populations());
    }
}

#[test]
fn switch_engines_get_catagolues_labels() {
    let mut runner = runner(&Automaton::default(), 100_000);
    for (soup, name) in [
        (34352, "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"),
        (99642, "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"),
    ] {
        assert_eq!(runner.run(&cells("bench", soup)).unwrap(), SoupEnd::Grows);
        let [(label, 1)] = &Vec::from_iter(counts(&runner))[..] else { panic!("one puffer") };
        assert_eq!(label, name);
    }
}

/// With these oscillators, the population's gain repeats only after thousands of generations.
#[test]
fn a_gun_is_found_amid_ash_of_a_long_period() {
    let place = |(name, x): (&str, i64)| {
        Library::default().load(name, &Default::default()).unwrap().snapshot.pattern.shift(x, 0)
    };
    let label = |parts: &[(&str, i64)]| {
        let cells: Vec<Cell> =
            parts.iter().flat_map(|&part| Vec::from_iter(place(part).cells().unwrap())).collect();
        let budget = Budget::new(Some(100_000), 3000);
        let mut runner =
            SoupRunner::new(&Automaton::default(), budget, Care::Thorough, &Default::default())
                .unwrap();
        assert_eq!(runner.run(&cells).unwrap(), SoupEnd::Grows);
        runner.objects().to_vec()
    };
    let all = [
        ("gosper-glider-gun", 0),
        ("twin-bees-shuttle", -100),
        ("tumbler", -200),
        ("figure-eight", -300),
    ];
    assert_eq!(label(&all), label(&all[..1]));
}

#[test]
fn a_gun_has_one_label_whatever_lies_around_it() {
    have_one_gun(&[234, 1929, 4566, 12824]);
}

#[test]
#[ignore = "takes 20 seconds"]
fn a_gun_has_that_label_though_its_ash_hides_its_rhythm() {
    have_one_gun(&[234, 390]);
}

fn have_one_gun(soups: &[u64]) {
    let automaton = automaton("B3-cky5aq6ci7c/S23-ck4n6k7e");
    let (mut runner, mut labels) = (runner(&automaton, 100_000), Vec::new());
    for &soup in soups {
        assert_eq!(runner.run(&cells("cellarium", soup)).unwrap(), SoupEnd::Grows);
        let [(label, gun)] = runner.specimens() else { panic!("soup {soup} has one gun") };
        let gun = Snapshot::new(automaton.clone(), gun.iter().copied().collect());
        let record = classify(&gun, &Default::default(), &Default::default()).unwrap();
        assert_eq!((record.kind, record.period), (crate::Kind::Gun, Some(40.into())));
        labels.push(label.clone());
    }
    assert!(labels.iter().all(|label| *label == labels[0]), "{labels:?}");
}
