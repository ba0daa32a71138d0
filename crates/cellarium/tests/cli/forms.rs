//! What `classify` says of patterns as people publish them: with marks, of long period, or growing.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, conformance, golly};

fn pick(record: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| record[key].clone()).collect()
}

#[test]
fn marks_are_seen_through_but_walls_count() {
    let sandbox = Sandbox::new();
    let classify = |arguments| {
        pick(&sandbox.record(&format!("classify {arguments}")), "kind period population")
    };
    for rule in ["LifeHistory", "LifeSuper", "LifeInvestigator"] {
        assert_eq!(classify(format!("glider -r {rule}")), json!(["spaceship", 4, 5]));
    }
    assert_eq!(classify("BCD$2BE$3A! -r LifeHistory".into()), json!(["spaceship", 4, 5]));
    assert_eq!(classify("gosper-glider-gun -r LifeHistory".into()), json!(["gun", 30, 36]));
    // One wall is out of the glider's way, and the other kills a block.
    assert_eq!(classify("F5$5.A$6.A$4.3A! -r LifeHistory".into()), json!(["ash", null, 6]));
    assert_eq!(classify("2AF$2A! -r LifeHistory".into()), json!(["still_life", 1, 1]));

    let marked = sandbox.record("run diehard -r LifeHistory --until-stable");
    assert_eq!(pick(&marked, "kind generation"), json!(["dies", 130]));
    assert_eq!(
        marked["population"],
        sandbox.record("run diehard -r LifeHistory -g 130")["population"]
    );
    let counts = |rule| {
        sandbox
            .records(&format!("census --soups 20 -r {rule}"))
            .iter()
            .map(|it| pick(it, "apgcode count"))
            .collect::<Vec<_>>()
    };
    assert_eq!(counts("LifeHistory"), counts("Life"));
}

#[test]
fn convert_strips_marks_and_adds_a_history() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("convert acorn marked.rle -r HighLife --add-history");
    sandbox.succeeds("run marked.rle -g 9 -o marked.rle");
    assert!(sandbox.read("marked.rle").contains("B36/S23History"));
    sandbox.succeeds("convert marked.rle plain.rle --strip-marks");
    let body =
        |text: String| text.lines().filter(|line| !line.starts_with("#C ")).collect::<String>();
    assert_eq!(
        body(sandbox.read("plain.rle")),
        body(sandbox.succeeds("run acorn -r HighLife -g 9 -o -"))
    );
    assert!(sandbox.warnings("convert 2AF! - -r LifeHistory --strip-marks").contains("walls"));
    assert!(sandbox.fails(1, "convert glider - --strip-marks").contains("no marks"));
}

#[test]
fn forms_are_named() {
    let sandbox = Sandbox::new();
    let rake = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";
    for (arguments, expected) in [
        (rake, json!(["puffer", "rake", 20, "c/2"])),
        (
            "8b2o$7b2o$9bo$11b2o$10bo2$9bo2bo$b2o5b2o$2o5bo$2bo4bobo$4b2o2bo$4b2o$8bo$7bobo$8bo!",
            json!(["puffer", "wickstretcher", 4, "c/4"]),
        ),
        (
            "2b3o$bo2bo$o3bo$o2bo$3o! -r HighLife -g 500",
            json!(["growing", "replicator", 12, "c/6"]),
        ),
        ("o! -r Rule90 -g 100", json!(["growing", "replicator", 1, "c"])),
        ("o! -r B12345678/S012345678", json!(["growing", "quadratic", null, null])),
        ("gosper-glider-gun", json!(["gun", null, 30, null])),
    ] {
        assert_eq!(
            pick(&sandbox.record(&format!("classify {arguments}")), "kind form period speed"),
            expected,
            "{arguments}"
        );
    }
}

#[test]
fn a_puffer_begins_when_its_first_debris_has_settled() {
    let train = "3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!";
    let record = Sandbox::new().record(&format!("classify {train}"));
    assert_eq!(pick(&record, "kind period onset"), json!(["puffer", 140, 5533]));
}

#[test]
fn no_form_is_given_where_it_does_not_hold() {
    let sandbox = Sandbox::new();
    let classify =
        |arguments: &str| pick(&sandbox.record(&format!("classify {arguments}")), "kind form");
    let wick =
        "8b2o$7b2o$9bo$11b2o$10bo2$9bo2bo$b2o5b2o$2o5bo$2bo4bobo$4b2o2bo$4b2o$8bo$7bobo$8bo!";
    let both = format!(
        "local ca = require 'cellarium' ca.pattern('{wick}'):union(ca.pattern('gosper-glider-gun'):shift(200, 0)):save('both.rle')"
    );
    sandbox.write("both.lua", both);
    sandbox.succeeds("script both.lua");
    assert_eq!(classify("both.rle -g 2000")[1], Value::Null);
    assert_eq!(classify("o! -r B12345678/S012345678 -t torus:400x400 -g 128")[1], Value::Null);
    assert_eq!(classify("r-pentomino --population 50")[0], "unknown");
}

/// The ends of a range run the pattern alike, and each step beyond them does not.
#[test]
fn rule_ranges_are_true_and_tight() {
    let sandbox = Sandbox::new();
    for (pattern, rule, options, generations) in [
        ("gosper-glider-gun", "Life", "", 300),
        ("r-pentomino", "Life", "--rule-range 7", 7),
        ("2o$o!", "B03/S23", "--rule-range 1", 1),
        ("2o$o!", "R2,C2,S3-5,B0,3", "--rule-range 1", 1),
        ("blinker", "Life", "--rule-range 1000000000000", 50),
        ("3o$obo$2o!", "R2,C0,M1,S4..7,B4..5,NM", "--rule-range 3", 3),
        ("3o$obo$2o!", "R2,C3,S2-4,B3,NN", "--rule-range 3", 3),
    ] {
        let record = sandbox.record(&format!("classify {pattern} -r {rule} -g 2000 {options}"));
        let cells = |rule: &str| {
            let rle = sandbox.succeeds(&format!("run {pattern} -r {rule} -g {generations} -o -"));
            rle.lines().filter(|line| !line.starts_with('x')).collect::<String>()
        };
        let [low, high] = ["min_rule", "max_rule"].map(|key| record[key].as_str().unwrap());
        assert_ne!(low, high);
        assert_eq!([cells(low), cells(high)], [cells(rule), cells(rule)]);
    }
    let ship = sandbox.record("classify o2bo4$4o$b2o$4o$b2o! -r R2,C2,S6-7,B6-8,NM");
    assert_eq!(
        pick(&ship, "min_rule max_rule"),
        json!(["R2,C0,S6-7,B6-8", "R2,C0,S6-7,17-24,B6-9,13,17-24"])
    );
}

/// The rows of a table of published patterns, each with what `classify` says of it.
fn published(table: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<(Vec<String>, Value)> {
    let text = std::fs::read_to_string(conformance(&format!("published/{table}.tsv"))).unwrap();
    let rows: Vec<Vec<String>> = text
        .lines()
        .skip(1)
        .map(|line| line.split('\t').map(String::from).collect::<Vec<_>>())
        .filter(|row| is_wanted(&row[0]))
        .collect();
    let sandbox = Sandbox::new();
    sandbox.write(
        "all.rle",
        rows.iter()
            .map(|row| format!("x = 0, y = 0, rule = {}\n{}\n", row[1], row[2]))
            .collect::<String>(),
    );
    let records = sandbox.records("classify all.rle");
    assert!(!rows.is_empty() && rows.len() == records.len());
    rows.into_iter().zip(records).collect()
}

#[test]
#[ignore = "needs the conformance data"]
fn published_guns_and_ships_are_what_they_are_said_to_be() {
    for (row, record) in published("history-guns", |_| true) {
        assert!(
            record["kind"] == "gun"
                && record["period"].as_u64().unwrap() % row[4].parse::<u64>().unwrap() == 0,
            "{}",
            row[0]
        );
    }
    // That row's largest rule does not run its pattern as its own rule does.
    for (row, record) in published("range-2", |source| source != "R2-C2-NM-oscillators:5197") {
        let largest = row[5].replace(",C2", ",C0").replace(",NM", "");
        assert_eq!(
            pick(&record, "kind period max_rule"),
            json!([row[3], row[4].parse::<u64>().unwrap(), largest]),
            "{}",
            row[0]
        );
    }
}

/// One of each way of being found. The whole table takes minutes in a test's build.
#[test]
#[ignore = "needs the conformance data"]
fn published_forms_are_found() {
    let sample = [
        "sawtooth177",
        "sawtooth633",
        "max134",
        "wickstretcher1variant",
        "coerake",
        "pufferfish",
        "replicator.rle",
    ];
    for (row, record) in
        published("behaviors", |source| sample.iter().any(|name| source.ends_with(name)))
    {
        assert_eq!(record["form"].as_str().unwrap_or(""), row[4], "{}", row[0]);
    }
}

#[test]
#[ignore = "needs Golly's patterns"]
fn long_periods_are_proved() {
    let sandbox = Sandbox::new();
    let files =
        ["HashLife/demonoid-c512-hashlife-friendly.mc.gz", "Life/Oscillators/p103079214841.rle"];
    let paths = files.map(|file| golly(&format!("Patterns/{file}")).display().to_string());
    let records = sandbox.records(&format!("classify {}", paths.join(" ")));
    assert_eq!(
        pick(&records[0], "kind onset period dx dy"),
        json!(["spaceship", 0, 2_097_152, 4096, -4096])
    );
    assert_eq!(
        pick(&records[1], "kind onset period"),
        json!(["oscillator", 0, 103_079_214_841u64])
    );
}

#[test]
#[ignore = "needs Golly's patterns"]
fn ships_that_leave_a_large_oscillator_make_ash() {
    let file = golly("Patterns/Life/Signal-Circuitry/Unit-Life-Cell-512x512.rle");
    let record = Sandbox::new().record(&format!("classify {}", file.display()));
    assert_eq!(pick(&record, "kind onset objects"), json!(["ash", 5564, null]));
    assert!(record["detail"].as_str().unwrap().contains("part of period 5760"), "{record}");
}
