use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::sandbox::{Sandbox, json_lines};

/// A hunt that takes a moment, and finds spaceships of a few speeds.
const SMALL: &str = "hunt o$b2o! --box 3x3";

fn number(record: &Value, key: &str) -> i64 {
    record[key].as_i64().unwrap()
}

/// The period and the displacement, whatever its direction.
fn speed(record: &Value) -> [i64; 3] {
    let [x, y] = ["dx", "dy"].map(|key| number(record, key).abs());
    [number(record, "period"), x.max(y), x.min(y)]
}

#[test]
fn a_glider_is_found_with_its_range() {
    let record = Sandbox::new().record("hunt glider --box 3x3 --keep 4");
    assert_eq!((&record["kind"], &record["speed"]), (&"spaceship".into(), &"c/4".into()));
    let keys: Vec<&str> = record.as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(keys.join(" "), "kind period dx dy speed min_rule max_rule min_population rle");
}

#[test]
fn the_smallest_of_each_speed_make_an_sss_file_that_is_true() {
    let (sandbox, mut least) = (Sandbox::new(), BTreeMap::new());
    for record in sandbox.records(SMALL) {
        let cells = least.entry(speed(&record)).or_insert(i64::MAX);
        *cells = number(&record, "min_population").min(*cells);
    }
    let summarize = |records: Vec<Value>| -> Vec<_> {
        records.iter().map(|it| (speed(it), number(it, "min_population"))).collect()
    };
    let smallest = summarize(sandbox.records(&format!("{SMALL} --smallest -o all.sss")));
    assert!(smallest.len() > 5 && smallest == Vec::from_iter(least));
    let rows = sandbox.records("classify all.sss");
    assert!(rows.iter().all(|row| row["detail"].is_null() && speed(row)[1] == number(row, "dx")));
    assert_eq!(summarize(rows), smallest);

    // One speed is missing from the collection, and another has a cell too many.
    let text = sandbox.read("all.sss");
    let mut rows: Vec<String> = text.lines().map(String::from).collect();
    let (cells, rest) = rows[1].split_once(',').unwrap();
    rows[1] = format!("{},{rest}", cells.parse::<u32>().unwrap() + 1);
    sandbox.write("known.sss", rows[1..].join("\n"));
    let new = sandbox.records(&format!("{SMALL} --smallest --known known.sss"));
    assert_eq!(summarize(new), smallest[..2]);
}

#[test]
fn a_query_comes_before_the_limit_and_everything_is_drawn() {
    let sandbox = Sandbox::new();
    let query = "--where period>2 --limit 4 --sort=-period --stamp finds.rle --gallery page";
    let periods: Vec<i64> = sandbox
        .records(&format!("{SMALL} {query}"))
        .iter()
        .map(|it| number(it, "period"))
        .collect();
    assert!(periods.len() == 4 && periods.is_sorted_by(|a, b| a >= b) && periods[3] > 2);
    assert_eq!(sandbox.records("classify finds.rle").len(), 4);
    assert_eq!(sandbox.path("page/thumbnails").read_dir().unwrap().count(), 4);
}

#[test]
fn a_hunt_says_whether_it_is_exhausted() {
    let sandbox = Sandbox::new();
    let said = |arguments: &str| {
        let run = sandbox.command(arguments).assert().success();
        String::from_utf8_lossy(&run.get_output().stderr).into_owned()
    };
    assert!(said(SMALL).contains("the search is complete"));
    assert!(
        said("hunt o$b2o! --box 9x9 --time 0.2")
            .contains("time is up, and the search is not exhausted")
    );
    assert!(said(&format!("{SMALL} --max-generations 2")).contains("still running"));
}

#[test]
fn a_killed_hunt_goes_on_as_if_nothing_had_happened() {
    let (sandbox, hunt) =
        (Sandbox::new(), "hunt o$b2o! --box 4x4 --max-population 5 --smallest --format json");
    let saved = format!("{hunt} --checkpoint state.json");
    let (mut first, start) = (sandbox.spawn(&saved), Instant::now());
    while sandbox.path("state.json").metadata().map_or(true, |file| file.len() == 0) {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(5));
    }
    first.kill().unwrap();
    first.wait().unwrap();
    let whole = sandbox.succeeds(hunt);
    assert!(json_lines(&whole).len() > 10 && sandbox.succeeds(&saved) == whole);

    assert!(sandbox.fails(1, &format!("{saved} --seed other")).contains("its hunt has seed"));
    let damaged = sandbox.read("state.json").replacen("\"given_up\":0", "\"given_up\":1", 1);
    for (contents, cause) in [(damaged.as_str(), "damaged"), ("my notes", "not the checkpoint")] {
        sandbox.write("state.json", contents);
        assert!(sandbox.fails(1, &saved).contains(cause));
        assert_eq!(sandbox.read("state.json"), contents);
    }
}

#[test]
fn mistakes_are_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.sss", "3, B2/S, 1, 0, 1, 2o!\n3, B2/S, one, 0, 1, 2o!\n");
    for (arguments, cause) in [
        ("glider --box 2x3", "the pattern is 3x3"),
        ("glider --box 63x3", "too large at range 1"),
        ("glider --box 3x3 --target 4o!", "the target is 4x1"),
        ("glider --box 3x3 --max-population 4", "itself has 5 cells"),
        ("glider --box 3x3 -t torus:9x9", "has edges"),
        ("glider --box 3x3 -r WireWorld", "cannot search rules like WireWorld"),
        ("glider --box 3x3 -r B45/S34L", "cannot search rules like"),
        ("glider --box 3x3 --rules B36/S23..Life", "has conditions that"),
        ("glider --box 3x3 --rules //3..3/03/3", "decay and birth with no neighbors"),
        ("glider --box 3x3 --rules B2/S..B23/S23 --keep 1", "no rule of the range starts"),
        ("glider --box 3x3 --rules B3a/S..B3/S23 --totalistic", "no rules with letters"),
        ("glider --box 3x3 -o finds.csv", "end the name in .sss"),
        ("glider --box 3x3 --known bad.sss -o bad.sss", "two purposes"),
        ("glider --box 3x3 --known bad.sss", "bad.sss"),
        ("glider --box 3x3 --where perod>1", "did you mean `period`"),
    ] {
        let message = sandbox.fails(1, &format!("hunt {arguments}"));
        assert!(message.contains(cause), "{arguments}: {message}");
    }
    assert!(sandbox.fails(2, "hunt glider").contains("--box"));
}

#[test]
fn no_file_is_lost_and_no_row_of_another_lattice_counts_as_known() {
    let sandbox = Sandbox::new();
    let row = "2, B2/S34H, 0, 0, 2, 2o!\n";
    sandbox.write("hex.sss", row);
    assert!(
        sandbox.warnings("hunt obo! --box 3x3 --where period<0 -o hex.sss").contains("not written")
    );
    assert_eq!(sandbox.read("hex.sss"), row);
    assert_eq!(
        sandbox.records("hunt obo! --box 3x3 --known hex.sss"),
        sandbox.records("hunt obo! --box 3x3")
    );

    sandbox.fails(1, "hunt o$b2o! --box 3x3 --where period%dx==0 --seed 1 --stamp all.rle");
    sandbox.succeeds("hunt o$b2o! --box 3x3 --smallest --stamp all.rle");
    assert!(
        sandbox.read("all.rle").contains("\"p2\"") && sandbox.read("all.rle").contains("\"(1,0)c/")
    );
    for command in
        ["classify all.rle", "census --soups 2 -o all.rle", "sweep Life --pattern all.rle"]
    {
        assert!(sandbox.fails(1, &format!("{command} --stamp all.rle")).contains("two purposes"));
    }
}
