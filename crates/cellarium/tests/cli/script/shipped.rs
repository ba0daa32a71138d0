//! The scripts that are built in.

use serde_json::Value;

use crate::sandbox::{Sandbox, json_lines};

fn run(sandbox: &Sandbox, script: &str, options: &str) -> Vec<Value> {
    json_lines(&sandbox.succeeds(&format!("script {script} -- --format json {options}")))
}

#[test]
fn the_plain_detector_agrees_on_every_built_in_pattern() {
    let sandbox = Sandbox::new();
    let rows = run(&sandbox, "detect", "");
    assert_eq!(rows.len(), sandbox.records("list patterns").len());
    assert!(rows.iter().all(|row| row["agrees"] == true));
    for kind in ["still_life", "oscillator", "spaceship"] {
        assert!(rows.iter().any(|row| row["kind"] == kind), "{kind}");
    }
}

#[test]
fn the_game_has_a_winner_a_draw_or_no_end() {
    let sandbox = Sandbox::new();
    let play = |options| {
        let game = run(&sandbox, "two-player", options).remove(0);
        format!("{} {} {}", game["result"], game["winner"], game["generation"])
    };
    assert_eq!(play("--red o! --blue block --gif game.gif"), r#""winner" "blue" 1"#);
    assert!(sandbox.path("game.gif").exists());
    assert_eq!(play("--start 2A3.B$2A!"), r#""winner" "red" 1"#);
    assert_eq!(play("--red block --blue blinker"), r#""draw" null 0"#);
    assert_eq!(play("--red o! --blue o!"), r#""draw" null 1"#);
    assert_eq!(play("--red acorn --blue acorn --gap 90 --generations 50"), r#""budget" null 50"#);
    assert_eq!(play("--seed 5"), play("--seed 5"));
}

#[test]
fn collisions_make_the_well_known_objects() {
    let rows = run(&Sandbox::new(), "collisions", "");
    for outcome in ["nothing", "xs4_33", "xp2_7", "xs6_696", "xs8_6996", "xs7_178c", "xq4_153"] {
        assert!(rows.iter().any(|row| row["outcome"] == outcome), "{outcome}");
    }
}

#[test]
fn the_hunt_saves_its_longest_lived_soup() {
    let sandbox = Sandbox::new();
    let rows = run(&sandbox, "methuselahs", "--soups 30 --top 2 --best best.rle");
    assert!(rows.len() == 2 && rows[0]["lifespan"].as_u64() >= rows[1]["lifespan"].as_u64());
    assert_eq!(sandbox.record("classify best.rle")["onset"], rows[0]["lifespan"]);
}

#[test]
fn the_density_study_follows_the_rule_that_is_given() {
    let sandbox = Sandbox::new();
    let options = "--size 32 --generations 20 --trials 1 --plot plot.svg";
    let rows = run(&sandbox, "density-study -r B/S012345678", options);
    let number = |row: &Value, key| row[key].as_f64().unwrap();
    assert_eq!(rows.len(), 19);
    assert!(rows.iter().all(|row| (number(row, "initial") - number(row, "final")).abs() < 0.07));
    assert!(sandbox.read("plot.svg").contains("B/S012345678 after 20 generations"));
}

#[test]
fn the_tour_visits_neighboring_rules() {
    let rows = run(&Sandbox::new(), "rule-tour glider", "--generations 100");
    let kind = |rule| &rows.iter().find(|row| row["rule"] == rule).unwrap()["kind"];
    assert_eq!((kind("B36/S23"), kind("B3/S3")), (&"spaceship".into(), &"dies".into()));
}
