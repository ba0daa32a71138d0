//! `cellarium rule`

use std::process::Command;

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn a_rule_is_explained() {
    let sandbox = Sandbox::new();
    let record = sandbox.record("rule 23/36:t8");
    for (key, value) in [
        ("rule", json!("B36/S23:T8,8")),
        ("name", json!("HighLife")),
        ("family", json!("Life-like")),
        ("states", json!(2)),
        ("neighbors", json!(8)),
    ] {
        assert_eq!(record[key], value);
    }
    for (rule, words) in [
        ("HighLife", "A dead cell is born with 3 or 6 live neighbors."),
        ("tlife", "survives with 2 (unless arranged as i), 3 or 4 (arranged as q) live neighbors."),
        ("B2/S34H", "all 12 rotations and reflections"),
        ("W90", "one reflection"),
        ("W30", "above it are 100, 010, 001 or 011"),
        ("StarWars", "fades through states 2 to 3"),
        ("Bosco", "34 to 58 live cells around it, counting itself"),
        ("B03/S23", "alive in odd generations"),
        ("WireWorld", "State 1 always becomes 2."),
    ] {
        let text = sandbox.succeeds(&format!("rule {rule}"));
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn an_exported_rule_is_found_by_its_file_name() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("rule StarWars -o rules-of-war.rule");
    let population = |rule| {
        sandbox.record(&format!("run soup:20x20 -g 30 --path . -r {rule}"))["population"].clone()
    };
    assert_eq!(population("RulesOfWar"), population("345/2/4"));
    assert!(sandbox.fails(1, "rule Bosco -o Bosco.rule").contains("eight nearest cells"));
    assert!(sandbox.fails(2, "rule Life -o life.txt").contains(".rule"));
    assert!(!sandbox.path("Bosco.rule").exists());
}

#[test]
#[ignore = "needs bgolly"]
fn golly_runs_exported_rules_as_we_do() {
    let sandbox = Sandbox::new();
    for rule in ["B2-a/S12", "345/2/4H", "B2/S13V", "LifeHistory", "QuadLife", "W30"] {
        sandbox.succeeds(&format!("rule {rule} -o Ours.rule"));
        sandbox.succeeds("convert soup:16x16 start.rle -r Ours.rule");
        let mut golly = Command::new("bgolly");
        golly.args("-a RuleLoader -s ./ -m 20 -o end.rle start.rle".split(' '));
        assert!(golly.current_dir(sandbox.path("")).output().unwrap().status.success());
        let body = |arguments: &str| {
            let rle = sandbox.succeeds(&format!("run {arguments} -r {rule} -o -"));
            rle[rle.find("x = ").unwrap()..].to_owned()
        };
        assert_eq!(body("end.rle -g 0"), body("start.rle -g 20"));
    }
}
