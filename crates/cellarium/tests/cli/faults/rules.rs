//! The wrong rule.

use serde_json::json;

use super::{assert_says, column, sandbox};
use crate::sandbox::golly;

#[test]
fn a_sign_is_part_of_a_name() {
    let sandbox = sandbox();
    assert_says(&sandbox.fails(1, "run plus-plus.rle -g 1"), "unknown rule");
    for name in ["Life+", "Life-", "+Life", "Day+Night"] {
        sandbox.fails(1, &format!("rule {name}"));
    }
    assert_eq!(sandbox.record("rule high-life")["rule"], "B36/S23");
}

#[test]
fn a_name_that_may_mean_another_rule_draws_a_warning() {
    let sandbox = sandbox();
    assert_eq!(sandbox.record("rule HexLife")["rule"], "B2/S34H");
    assert_says(&sandbox.warnings("rule HexLife"), "B3o/S234-o6H");
    sandbox.write("Mine.rule", sandbox.read("Order.rule").replace("Order", "WireWorld"));
    assert_says(&sandbox.warnings("rule Mine.rule"), "elsewhere means another");
    assert_says(&sandbox.warnings("rule Or-der --path ."), "no rule is called exactly");
    assert_eq!(sandbox.warnings("rule Order --path ."), "");
}

#[test]
fn an_exact_name_anywhere_beats_a_loose_one() {
    let sandbox = sandbox();
    let other = sandbox.read("Order.rule").replace("Order", "Langtons-Ant");
    sandbox.write("near/Langtons-Ant.rule", other);
    assert_eq!(sandbox.record("run ant.rle -g 46 --path near")["population"], 132);
}

#[test]
#[ignore = "needs Golly"]
fn gollys_ant_does_not_stand_in_for_ours() {
    let command = format!("run ant.rle -g 46 --path {}", golly("Rules").display());
    assert_eq!(sandbox().record(&command)["population"], 132);
}

#[test]
fn a_list_is_read_under_the_rule_that_it_states() {
    let sandbox = sandbox();
    let records = sandbox.records("classify haul.txt");
    assert_eq!(column(&records, "name"), json!(["haul.txt:9", "haul.txt:10"]));
    assert_eq!((&records[1]["rule"], &records[1]["speed"]), (&json!("B3/S2-i34q"), &json!("c/5")));

    sandbox.succeeds("census -r B36/S125 --soups 5 -o found.json");
    let lines: Vec<String> = sandbox.read("found.json").lines().map(Into::into).collect();
    for record in sandbox.records("classify found.json") {
        let line: usize = record["name"].as_str().unwrap()["found.json:".len()..].parse().unwrap();
        assert_says(&lines[line - 1], record["apgcode"].as_str().unwrap());
        assert_eq!(record["rule"], "B36/S125");
    }
}

#[test]
fn rules_without_names_get_thumbnails_of_their_own() {
    let sandbox = sandbox();
    let code = "local ca = require 'cellarium'
        local function record(survival)
          local rule = ca.rule { by_count = function(cell, count)
            return (count[1] == 3 or cell == 1 and count[1] == survival) and 1 or 0
          end }
          return ca.classify('3o!', { rule = rule })
        end
        ca.gallery({ record(2), record(1) }, 'page')";
    sandbox.write("two.lua", code);
    sandbox.succeeds("script two.lua");
    let pictures = sandbox.shell("find page -name '*.gif' -o -name '*.png' | wc -l").unwrap();
    assert_eq!(pictures.stdout.trim_ascii(), b"2");
}

#[test]
fn censuses_of_tables_that_differ_in_one_row_are_not_merged() {
    let sandbox = sandbox();
    let table = "@RULE Twin\n@TABLE\nn_states:8\nneighborhood:Moore\nsymmetries:none\n";
    for (number, result) in [(1, 3), (2, 4)] {
        sandbox.write("Twin.rule", format!("{table}7,1,2,3,4,5,6,7,1,{result}\n"));
        sandbox.succeeds(&format!("census -r Twin.rule --soups 4 --shard {number}/2 -o {number}"));
    }
    assert_says(&sandbox.fails(1, "merge 1 2"), "other transitions");
}

/// Census files hold these digests.
#[test]
fn a_rules_identity_goes_by_what_it_does_and_never_changes() {
    let sandbox = sandbox();
    let identity = |rule: &str| {
        sandbox.succeeds(&format!("census -r {rule} --soups 1 --max-generations 24 -o file"));
        let file: serde_json::Value = serde_json::from_str(&sandbox.read("file")).unwrap();
        std::fs::remove_file(sandbox.path("file")).unwrap();
        file["settings"]["rule_identity"].as_str().unwrap()[..16].to_owned()
    };
    sandbox.succeeds("rule Life -o Tree.rule");
    let rules = [
        ("260b5a1f1774cc56", vec!["Life", "Tree.rule", "R1,C0,M1,S3..4,B3..3,NM"]),
        ("780e821a668e76c7", vec!["WireWorld", "WireWorld.lua"]),
        ("b276b8d118c17f32", vec!["/2/3", "BriansBrain.lua"]),
        ("fb278171a251a5b2", vec!["R2,C0,M1,S6..9,B7..8,NM", "R2,C0,S5-8,B7-8"]),
        ("8b1dfe82cf74acf9", vec!["B01/S23"]),
        ("6ed1c9d8dfd68144", vec!["B2/S34H"]),
    ];
    let found = rules.iter().flat_map(|(_, spellings)| spellings.iter().map(|it| identity(it)));
    let expected = rules.iter().flat_map(|(digest, spellings)| spellings.iter().map(|_| *digest));
    assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}

#[test]
fn an_engine_that_is_not_used_draws_a_warning() {
    let sandbox = sandbox();
    for command in ["census --soups 1", "sweep Life", "classify glider"] {
        assert_says(&sandbox.warnings(&format!("{command} --engine reference")), "is not used");
    }
}

#[test]
fn a_stated_rule_holds_for_every_format() {
    let (sandbox, rle) = (sandbox(), "x = 3, y = 1\n3o!\n");
    sandbox.write(
        "mine.rule",
        "@RULE mine\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n",
    );
    for (text, rules) in [
        (format!("@RULE b36s23\nxp2_7\n{rle}xs4_33\n"), json!(["B36/S23", "B36/S23", "B36/S23"])),
        (format!("Rule: B36/S23\n{rle}{rle}"), json!(["B36/S23", "B36/S23"])),
        (format!("#r 23/36\n{rle}{rle}"), json!(["B36/S23", "B3/S23"])),
        ("Rule: B36/S23\n#Life 1.06\n0 0\n".into(), json!(["B36/S23"])),
        ("#Life 1.06\n#Rule B36/S23\n0 0\n".into(), json!(["B36/S23"])),
        ("#Life 1.05\n#Rmine\n#P 0 0\n***\n".into(), json!(["mine"])),
    ] {
        sandbox.write("list", &text);
        assert_eq!(column(&sandbox.records("classify list"), "rule"), rules, "{text}");
    }
}
