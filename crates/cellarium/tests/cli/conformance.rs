//! Golly's answers for every rule family, grid and kind of file.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use cellarium_core::Pattern;
use cellarium_engine::World;
use cellarium_io::{Document, Library, Overrides};
use sha2::{Digest, Sha256};

use crate::sandbox::{Sandbox, conformance, golly};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn rows(path: PathBuf) -> Vec<HashMap<String, String>> {
    let text = fs::read_to_string(path).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(String::from));
    let keys = lines.next().unwrap();
    lines.map(|values| keys.clone().zip(values).collect()).collect()
}

fn after(document: &Document, generations: &str) -> Pattern {
    let mut world = World::new(&document.snapshot, &Default::default()).unwrap();
    world.step(generations.parse().unwrap()).unwrap();
    world.pattern()
}

/// Population, width and height.
fn measures(pattern: &Pattern) -> [String; 3] {
    let (width, height) = pattern.bounds().map(|b| (b.width, b.height)).unwrap_or_default();
    [pattern.population(), width, height].map(|number| number.to_string())
}

fn digest(pattern: &Pattern) -> String {
    let mut hash = Sha256::new();
    for (at, state) in pattern.at_origin().cells().unwrap() {
        hash.update(format!("{} {} {state}\n", at.x, at.y));
    }
    hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The rules of the cases that do not give the peers' name and cells.
fn mismatches(mut cases: Vec<HashMap<String, String>>) -> Vec<String> {
    let library = Library::default();
    cases.retain(|case| {
        let [width, height, rule, rle] = ["width", "height", "rule", "rle"].map(|key| &case[key]);
        let place =
            case.get("x").map(|x| format!("#CXRLE Pos={x},{}\n", case["y"])).unwrap_or_default();
        let file = format!("{place}x = {width}, y = {height}, rule = {rule}\n{rle}");
        let document = library.load(file, &Overrides::default()).unwrap();
        // Other peers write `C2` and `NM` where Golly and we write `C0` and nothing.
        let [name, theirs] = [&document.snapshot.automaton.to_string(), &case["canonical_rule"]];
        let is_named = theirs.is_empty()
            || theirs == name
            || theirs.replace(",C2,", ",C0,").replace(",NM", "") == *name
            || theirs.replace(",C2,", ",C0,").eq_ignore_ascii_case(name);
        !is_named || digest(&after(&document, &case["generations"])) != case["digest"]
    });
    cases.iter().map(|case| case["rule"].clone()).collect()
}

#[test]
fn rule_cases_match_cell_for_cell() {
    let cases = rows(data("rule-cases.tsv"));
    assert_eq!((cases.len(), mismatches(cases)), (258, vec![]));
}

#[test]
fn family_cases_match_cell_for_cell() {
    let cases = rows(data("family-cases.tsv"));
    assert_eq!((cases.len(), mismatches(cases)), (259, vec![]));
}

#[test]
fn everyday_files_read_as_their_clean_twins() {
    for file in rows(data("files/expected.tsv")) {
        let name = &file["file"];
        let document =
            Library::default().load(data("files").join(name), &Overrides::default()).unwrap();
        assert_eq!(document.snapshot.automaton.to_string(), file["rule"], "{name}");
        let expected = ["population", "width", "height"].map(|key| file[key].as_str());
        assert_eq!(measures(&document.snapshot.pattern), expected, "{name}");
        assert_eq!(measures(&after(&document, "50"))[0], file["population_after_50"], "{name}");
        assert!(document.warnings.is_empty(), "{name}");
    }
}

#[test]
fn bad_files_are_refused_with_their_name_place_and_cause() {
    let causes = HashMap::from([
        ("run_two_billion.rle", "line 2: a run of 2000000000 cells is over the size limit"),
        ("neighbour_count_nine.rle", "line 1: rule B39/S23: a cell cannot have 9 neighbors"),
        ("pattern_wider_than_torus.rle", "12 by 1 cells does not fit the 8 by 8 grid"),
    ]);
    for file in rows(data("files/bad/expected.tsv")) {
        let (sandbox, name) = (Sandbox::new(), file["file"].as_str());
        sandbox.write(name, fs::read(data("files/bad").join(name)).unwrap());
        let message = sandbox.fails(1, &format!("convert {name} out.rle"));
        assert!(message.starts_with(&format!("error: {name}: ")), "{message}");
        assert!(message.contains(causes.get(name).unwrap_or(&&*file["cause"])), "{message}");
        assert!(!sandbox.path("out.rle").exists());
    }
}

#[test]
#[ignore = "needs Golly's patterns and the conformance data"]
fn gollys_collection_matches() {
    let (library, mut wrong) = (Library::new([golly("Rules")]), Vec::new());
    for row in rows(conformance("golly-collection.tsv")) {
        let outcome = library.load(golly("Patterns").join(&row["file"]), &Overrides::default());
        let expected = ["population", "width", "height"].map(|key| row[key].as_str());
        let agree = |(ours, theirs): (&String, &str)| theirs.is_empty() || ours == theirs;
        let is_right = match &outcome {
            Err(_) => false,
            Ok(document) => {
                document.snapshot.automaton.to_string().eq_ignore_ascii_case(&row["rule"])
                    && measures(&after(document, &row["generations"]))
                        .iter()
                        .zip(expected)
                        .all(agree)
            }
        };
        if !is_right {
            wrong.push(format!("{}: {:?}", row["file"], outcome.err()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
