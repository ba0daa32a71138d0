use std::collections::BTreeMap;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::sandbox::{Sandbox, conformance, signal};

/// The rows of a conformance table, split at tabs.
fn table(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(conformance(name)).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(Into::into).collect()).collect()
}

fn totals(records: &[Value]) -> BTreeMap<String, u64> {
    let pair = |it: &Value| (it["apgcode"].as_str().unwrap().into(), it["count"].as_u64().unwrap());
    records.iter().map(pair).collect()
}

/// Waits until a census file counts some soups.
pub fn await_checkpoint(sandbox: &Sandbox, file: &str) {
    let has_soups = || sandbox.path(file).exists() && sandbox.read(file).contains("xs4_33");
    assert!((0..6000).any(|_| has_soups() || (sleep(Duration::from_millis(10)), false).1));
}

#[test]
fn totals_have_names_and_samples() {
    let records = Sandbox::new().records("census --soups 2 --seed bench");
    let expected = serde_json::json!(
        {"apgcode": "xs4_33", "count": 16, "sample_soups": [0, 1], "name": "block",
         "kind": "still_life", "period": 1, "speed": null, "population": 4, "rle": null}
    );
    assert_eq!(records[0], expected);
}

#[test]
fn soups_add_up_to_the_totals_on_any_number_of_threads() {
    let (sandbox, census) = (Sandbox::new(), "census -r B36/S125 --soups 500 --symmetry D2_x");
    let soups = sandbox.records(&format!("{census} --per-soup --threads 3"));
    assert!(soups.iter().map(|record| record["soup"].as_u64().unwrap()).eq(0..500));
    let mut sums = BTreeMap::new();
    for (code, count) in soups.iter().flat_map(|record| record["objects"].as_object().unwrap()) {
        *sums.entry(code.clone()).or_default() += count.as_u64().unwrap();
    }
    let alone = sandbox.records(&format!("{census} --threads 1"));
    assert_eq!(totals(&alone), sums);
    assert_eq!(sandbox.records(&format!("{census} --threads 4")), alone);
}

#[test]
fn a_soup_is_had_back_as_a_pattern() {
    let sandbox = Sandbox::new();
    let census = "census --soups 1 --seed a:b --size 12x12 --density 40% --symmetry C2_4";
    let pattern = "soup:12x12:a%3Ab0:0.4:C2_4";
    assert!(sandbox.fails(0, census).contains(pattern));
    let soup = sandbox.record(&format!("{census} --per-soup"));
    assert_eq!(sandbox.record(&format!("classify {pattern}"))["objects"], soup["objects"]);
}

#[test]
fn soups_over_budget_say_how_they_grow_or_are_unresolved() {
    let sandbox = Sandbox::new();
    let explosive = sandbox.record("census -r B2/S --soups 10");
    assert_eq!((&explosive["apgcode"], &explosive["count"]), (&"zz_QUADRATIC".into(), &10.into()));
    assert_eq!(sandbox.record("census --from highlife-replicator")["apgcode"], "zz_REPLICATOR");
    let hurried = totals(&sandbox.records("census --soups 50 --max-generations 100"));
    assert!((25..50).contains(&hurried["unresolved"]), "{hurried:?}");
}

#[test]
fn marks_are_seen_through() {
    let sandbox = Sandbox::new();
    let life = sandbox.records("census --soups 10");
    for rule in ["LifeHistory", "LifeSuper", "LifeInvestigator"] {
        assert_eq!(sandbox.records(&format!("census --soups 10 -r {rule}")), life, "{rule}");
    }
    sandbox.write("soups.txt", "Rule: LifeHistory\n3A$3B$9.F!\n3C$3D!\n");
    let soups = sandbox.records("census --from soups.txt --per-soup");
    assert_eq!(
        (&soups[0]["objects"]["xp2_7"], &soups[1]["objects"]),
        (&1.into(), &serde_json::json!({"xp2_7": 1}))
    );
}

#[test]
fn a_gun_has_its_pattern_in_the_file_too() {
    let sandbox = Sandbox::new();
    let row = sandbox.record("census --from gosper-glider-gun -o a.json");
    assert_eq!((&row["kind"], &row["period"]), (&"gun".into(), &30.into()));
    assert_eq!(sandbox.record("merge a.json"), row);
    assert_eq!(
        sandbox.record(&format!("classify {}", row["rle"].as_str().unwrap()))["kind"],
        "gun"
    );
}

#[test]
fn the_longest_lived_soups_are_those_that_classify_finds() {
    let sandbox = Sandbox::new();
    let soups = String::from_iter((0..30).map(|soup| format!(" soup:16x16:cellarium{soup}")));
    let all = sandbox.records(&format!("classify {soups} --sort=-onset"));
    let rows = sandbox.records("census --soups 30 --longest-lived -o a.json");
    assert_eq!(
        (&rows[0]["name"], &rows[0]["lifespan"], rows.len()),
        (&all[0]["name"], &all[0]["onset"], 10)
    );
    assert_eq!(sandbox.records("merge a.json --longest-lived"), rows);
}

#[test]
fn censuses_of_one_rule_are_listed_across() {
    let sandbox = Sandbox::new();
    let mut sums = totals(&sandbox.records("census --soups 9 -o a.json"));
    for (code, count) in
        totals(&sandbox.records("census --soups 20 --symmetry D8_1 --seed b -o b.json"))
    {
        *sums.entry(code).or_default() += count;
    }
    let rows = sandbox.records("merge --across a.json b.json");
    assert_eq!((totals(&rows), &rows[0]["symmetries"]), (sums, &serde_json::json!(["C1", "D8_1"])));
    let rare = rows.iter().find(|row| row["symmetries"][0] == "D8_1").unwrap();
    let soup = sandbox.record(&format!("classify {}", rare["sample"].as_str().unwrap()));
    assert!(soup["objects"][rare["apgcode"].as_str().unwrap()].is_u64());

    sandbox.succeeds("census --soups 2 -r HighLife -o c.json");
    sandbox.succeeds("census --soups 2 --max-generations 9999 -o d.json");
    for (files, cause) in [
        ("a.json b.json", "--across"),
        ("--across a.json c.json", "B36/S23"),
        ("--across a.json d.json", "overlap"),
    ] {
        assert!(sandbox.fails(1, &format!("merge {files}")).contains(cause), "{files}");
    }
}

#[test]
fn an_interrupted_census_ends_as_an_unbroken_one() {
    let sandbox = Sandbox::new();
    for name in ["INT", "KILL"] {
        let mut child = sandbox.spawn("census --soups 1e9 --threads 1 -o broken.json");
        await_checkpoint(&sandbox, "broken.json");
        signal(&child, name);
        assert_eq!(child.wait().unwrap().code(), (name == "INT").then_some(130));
    }
    // Nobody waits for a billion soups, so the file is told that the census ends a little later.
    // Version 1 has no checksum to object to that.
    let mut file: Value = serde_json::from_str(&sandbox.read("broken.json")).unwrap();
    let soups = file["done"][0][1].as_u64().unwrap() + 100;
    (file["soups"], file["version"]) = (soups.into(), 1.into());
    sandbox.write("broken.json", file.to_string());
    assert!(
        sandbox
            .fails(0, &format!("census --soups {soups} -o broken.json"))
            .contains("100 are left")
    );
    sandbox.succeeds(&format!("census --soups {soups} -o unbroken.json"));
    assert_eq!(sandbox.read("broken.json"), sandbox.read("unbroken.json"));
}

#[test]
fn a_census_can_be_made_longer() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("census --soups 20 -o a.json");
    assert_eq!(
        sandbox.succeeds("census --soups 50 -o a.json"),
        sandbox.succeeds("census --soups 50")
    );
}

#[test]
fn other_files_are_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("census --soups 10 -o a.json");
    sandbox.write("notes.txt", "precious");
    let before = sandbox.read("a.json");
    for (options, cause) in [
        ("--soups 10 -o a.json --seed other", "seed \"cellarium\", not \"other\""),
        ("--soups 10 -o a.json -r HighLife", "rule \"B3/S23\", not \"B36/S23\""),
        ("--soups 10 -o a.json --max-generations 9", "max_generations"),
        ("--soups 10 -o a.json --shard 1/2", "not all in shard 1/2"),
        ("--soups 5 -o a.json", "soups 10, not 5"),
        ("-o notes.txt", "not a census file"),
    ] {
        let message = sandbox.fails(1, &format!("census {options}"));
        assert!(message.contains("will not overwrite") && message.contains(cause), "{message}");
    }
    assert_eq!((sandbox.read("a.json"), sandbox.read("notes.txt")), (before, "precious".into()));
}

#[test]
fn a_plugin_is_run_and_known_by_its_transitions() {
    let sandbox = Sandbox::new();
    let plugin = |birth: u8| {
        let lives = format!("n[1] == {birth} or cell == 1 and (n[1] == 2 or n[1] == 3)");
        format!(
            "return {{ name = 'Mine', states = 2, by_count = function(cell, n) return ({lives}) and 1 or 0 end }}"
        )
    };
    sandbox.write("mine.lua", plugin(3));
    let census = "census -r mine.lua --soups 20 -o a.json";
    assert_eq!(sandbox.succeeds(census), sandbox.succeeds("census --soups 20"));
    sandbox.write("mine.lua", plugin(4));
    assert!(sandbox.fails(1, census).contains("other transitions"));
}

#[test]
fn mistakes_are_named() {
    let sandbox = Sandbox::new();
    for (status, options, cause) in [
        (1, "-t torus:64x64", "infinite plane"),
        (1, "--soups 0", "must be from 1"),
        (1, "--size 8x9 --symmetry D8_1", "square"),
        (1, "-o nowhere/a.json", "does not exist"),
        (2, "--shard 0/4", "no shard"),
        (2, "--density 50", "no density"),
        (2, "--symmetry D6", "D8_4"),
    ] {
        assert!(sandbox.fails(status, &format!("census {options}")).contains(cause), "{options}");
    }
}

#[test]
fn a_gallery_shows_each_object() {
    let sandbox = Sandbox::new();
    let records = sandbox.records("census --soups 2 --seed bench --gallery page");
    let page = sandbox.read("page/index.html");
    assert!(totals(&records).keys().all(|code| page.contains(code)));
}

#[test]
#[ignore = "needs the conformance data"]
fn soups_are_apgsearchs() {
    let cells = |text: &str| cellarium_io::Library::default().load(text, &Default::default());
    for row in table("soups.tsv") {
        let [symmetry, seed, soup, rle] = &row[..] else { panic!("{row:?}") };
        let [ours, theirs] = [&format!("soup:16x16:{seed}{soup}:0.5:{symmetry}"), rle]
            .map(|text| cells(text).unwrap().snapshot.pattern.at_origin());
        assert_eq!(ours, theirs, "{symmetry} soup {soup}");
    }
}

#[test]
#[ignore = "needs the conformance data"]
fn each_soup_leaves_what_apgsearch_finds() {
    let (rows, mut different) = (table("census-per-soup.tsv"), Vec::new());
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let (rule, soups) = (&rows[0][0], rows.len());
        let census = format!("census -r {rule} --seed bench --soups {soups} --per-soup");
        let records = Sandbox::new().records(&census);
        assert_eq!(records.len(), soups);
        for (row, record) in rows.iter().zip(records) {
            let objects = record["objects"].as_object().unwrap().iter();
            let mut ours: Vec<String> =
                objects.map(|(code, count)| format!("{code}:{count}")).collect();
            let mut theirs: Vec<&str> = row[3].split_whitespace().collect();
            ours.sort();
            theirs.sort();
            if ours != theirs {
                different.push(format!("{rule} soup {}: {ours:?}, not {theirs:?}", row[2]));
            }
        }
    }
    assert!(1000 * different.len() <= 2 * rows.len(), "{different:#?}");
}

#[test]
#[ignore = "needs the conformance data"]
fn every_object_turns_up_where_apgsearch_first_finds_it() {
    let sandbox = Sandbox::new();
    for row in table("census-100k.tsv") {
        let soup: u64 = row[2].split(' ').next().unwrap().parse().unwrap();
        let census = format!("census --seed bench --soups 100000 --shard {}/100000", soup + 1);
        assert!(totals(&sandbox.records(&census)).contains_key(&row[0]), "{row:?}");
    }
}
