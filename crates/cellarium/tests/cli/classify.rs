//! `cellarium classify`

use std::collections::HashMap;
use std::fs;

use serde_json::Value;

use crate::sandbox::{Sandbox, conformance, golly, json_lines};

fn column<'a>(records: &'a [Value], key: &str) -> Vec<&'a str> {
    records.iter().map(|record| record[key].as_str().unwrap_or("-")).collect()
}

#[test]
fn one_pattern_gets_a_card_and_many_a_table() {
    let sandbox = Sandbox::new();
    let card = sandbox.succeeds("classify glider");
    assert!(card.starts_with("glider: a spaceship of period 4\n"), "{card}");
    assert!(card.contains("c/4 diagonal") && card.contains("xq4_153"), "{card}");
    assert_eq!(
        sandbox.succeeds("classify block diehard"),
        "name     rule    kind        onset  period  speed  population  summary\n\
         block    B3/S23  still_life      0       1      -           4  xs4_33\n\
         diehard  B3/S23  dies          130       -      -           0  -\n"
    );
}

#[test]
fn a_folder_goes_on_past_bad_and_stray_files() {
    let sandbox = Sandbox::new();
    sandbox.write("all/a.rle", "x = 3, y = 1, rule = B36/S23\n3o!");
    sandbox.write("all/b.rle", "x = 1, y = 1, rule = B9/S\no!");
    sandbox.write("all/deep/=c.cells", "OO\nOO\n");
    sandbox.write("all/README", "A glider:\nx = 3, y = 3\n3o$o$bo!");
    sandbox.write("all/notes.txt", "Nothing to see here.");
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", sandbox.path("all/deep/loop")).unwrap();

    let run = sandbox.command("classify all --format json").assert().code(1);
    let records = json_lines(&String::from_utf8_lossy(&run.get_output().stdout));
    assert_eq!(column(&records, "kind"), ["oscillator", "error", "still_life"]);
    assert_eq!(column(&records, "rule"), ["B36/S23", "-", "B3/S23"]);
    let said = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(said.contains("b.rle"), "{said}");
    assert!(
        said.ends_with("3 patterns: 1 still_life, 1 oscillator, 1 error; 2 other files skipped\n"),
        "{said}"
    );
    assert_eq!(column(&sandbox.records("classify all/a.rle -r B2/S"), "rule"), ["B2/S"]);
}

#[test]
fn streams_keep_their_order_and_can_be_filtered() {
    let sandbox = Sandbox::new();
    sandbox.write("codes.txt", "xs4_33\nxq4_153\nxp2_7\nxq4_6frc\n".repeat(200));
    let all = sandbox.succeeds("classify codes.txt --format csv --threads 1");
    assert_eq!(all.lines().count(), 801);
    assert_eq!(all, sandbox.succeeds("classify codes.txt --format csv --threads 3"));
    let ships = sandbox.records("classify codes.txt --only spaceship --unique");
    assert_eq!(column(&ships, "apgcode"), ["xq4_153", "xq4_6frc"]);

    let rles = "#N =1+1\nx = 2, y = 2\n2o$2o!\nx = 3, y = 1\n3o!\n";
    let run = sandbox.command("classify - --format csv").write_stdin(rles).assert().success();
    let csv = String::from_utf8_lossy(&run.get_output().stdout);
    let names: Vec<_> = csv.lines().filter_map(|line| line.split(',').next()).collect();
    assert_eq!(names, ["name", "'=1+1", "stdin:4"]);
}

#[test]
fn a_detector_adds_keys_and_a_gallery_shows_them() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.record("classify r-pentomino --detector peak")["peak"], 319);
    sandbox.succeeds("classify lwss --detector peak --gallery ships");
    let page = sandbox.read("ships/index.html");
    assert!(page.contains("xq4_6frc") && page.contains("peak_generation"));
    assert!(sandbox.fails(1, "classify lwss --detector peak --detector peak").contains("`peak`"));
}

#[test]
fn budgets_end_in_unknown() {
    let sandbox = Sandbox::new();
    for (budget, option) in [("-g 100", "--generations"), ("--population 50", "--population")] {
        let record = sandbox.record(&format!("classify acorn {budget}"));
        assert_eq!(record["kind"], "unknown");
        assert!(record["detail"].as_str().unwrap().ends_with(option), "{record}");
    }
    assert!(sandbox.fails(2, "classify acorn --time=-1").contains("seconds"));
}

#[test]
#[ignore = "needs Golly's patterns"]
fn an_archive_brings_its_own_rules() {
    let archive = golly("Patterns/Other-Rules/factorize-84.zip");
    let record = Sandbox::new().record(&format!("classify -g 10 {}", archive.display()));
    assert_eq!(record["rule"], "Factorizor");
    assert!(record["name"].as_str().unwrap().ends_with("factorize-84.zip/factorize 84.rle"));
}

#[test]
#[ignore = "needs the conformance data"]
fn the_lexicon() {
    let table = fs::read_to_string(conformance("lexicon.tsv")).unwrap();
    let mut lines = table.lines().map(|line| line.split('\t'));
    let keys = lines.next().unwrap();
    let rows: Vec<HashMap<&str, &str>> =
        lines.map(|values| keys.clone().zip(values).collect()).collect();
    let sandbox = Sandbox::new();
    let rle = |row: &HashMap<_, _>| format!("#N {}\nx = 0, y = 0\n{}\n", row["name"], row["rle"]);
    sandbox.write("lexicon.rle", rows.iter().map(rle).collect::<String>());
    let records = sandbox.records("classify lexicon.rle");
    assert_eq!((rows.len(), records.len()), (354, 354));
    for (row, record) in rows.iter().zip(records) {
        for (key, value) in row.iter().filter(|&(&key, value)| key != "rle" && !value.is_empty()) {
            let found = record[key].as_str().map_or_else(|| record[key].to_string(), String::from);
            assert_eq!(found, *value, "{key} of {}", row["name"]);
        }
    }
}
