//! The scripts that are built in.

use serde_json::{Value, json};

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

#[test]
fn collisions_of_gliders_are_all_there() {
    let rows = run(&Sandbox::new(), "collisions", "");
    assert_eq!(rows.len(), 22);
    let example = "bo$2bo$3o15$22b3o$22bo$23bo!";
    let first = json!({ "crashes": 66, "lifespan": 43, "example": example, "outcome": "nothing" });
    assert_eq!(rows[0], first);
}

#[test]
#[ignore = "slow in an unoptimized build"]
fn collisions_are_of_a_ship_of_the_rule() {
    let sandbox = Sandbox::new();
    let cases = [
        ("B368/S245", "", "xq7_137"),
        ("B2o/S2m34H", "", "xq4_3oe"),
        ("Life", "--ship lwss", "xq4_6frc"),
    ];
    for (rule, options, ship) in cases {
        let rows = run(&sandbox, &format!("collisions -r {rule}"), options);
        assert!(rows.len() > 10, "{rule}");
        // Each example is two such ships, which have yet to meet.
        let code = "for _, part in ipairs(ca.pattern(arg[1]):components(6)) do \
                    print(part:apgcode()) end";
        let mut parts = sandbox.command(&format!("script -r {rule} -"));
        parts.arg(rows[0]["example"].as_str().unwrap());
        parts.write_stdin(format!("local ca = require 'cellarium' {code}"));
        parts.assert().stdout(format!("{ship}\n{ship}\n"));
    }
}

#[test]
fn what_a_script_cannot_do_gets_one_clear_line() {
    let cases = [
        ("collisions -r B2/S34H", "2000 soups of B2/S34H left no spaceship; give one with --ship"),
        ("collisions -- --ship block", "the pattern is no spaceship in B3/S23"),
        ("collisions -t torus:50x50", "the ships need the infinite plane"),
        ("methuselahs -r Seeds -- --soups 2", "none of 2 soups of B2/S was seen to settle"),
        ("methuselahs -t torus:3x3", "--size must fit the grid"),
        ("density-study -- --trials 0", "--trials must be 1 or more"),
        ("density-study -t torus:0x9", "finite both ways"),
        ("detect -- --generations 0", "--generations must be 1 or more"),
        ("rule-tour -r WireWorld", "WireWorld has no neighbors"),
        ("rule-tour lwss --pattern block", "give one pattern"),
        ("two-player -r Seeds", "played under Immigration, not B2/S"),
        ("two-player -t torus:8x8", "a grid of at least 19x8"),
        ("two-player -- --gap -5", "must be 0 or more"),
        ("two-player -- --start glider --red lwss", "give the board in one way"),
    ];
    let sandbox = Sandbox::new();
    for (command, words) in cases {
        let message = sandbox.fails(1, &format!("script {command}"));
        assert!(message.contains(words) && message.lines().count() == 1, "{command}: {message}");
    }
}

#[test]
fn the_plain_detector_knows_grids_and_backgrounds() {
    let sandbox = Sandbox::new();
    let found = |options| {
        let row = run(&sandbox, &format!("detect {options}"), "").remove(0);
        format!("{} {} {} {}", row["kind"], row["period"], row["dx"], row["dy"])
    };
    assert_eq!(found("glider -t torus:0x8"), r#""spaceship" 32 8 0"#);
    assert_eq!(found("glider -t bounded:0x8"), "null null null null");
    assert_eq!(found("block -r B012/S"), "null null null null");
    assert_eq!(found("--pattern pulsar"), r#""oscillator" 3 0 0"#);
    // Some built-in patterns have too many states for this rule, and some are too wide.
    assert!(run(&sandbox, "detect -r B2/S34H -t torus:20x20", "--generations 8").len() > 30);
}

#[test]
#[ignore = "slow in an unoptimized build"]
fn the_hunt_ranks_only_soups_that_settle() {
    let rows = run(&Sandbox::new(), "methuselahs -r 345/2/4", "--soups 6 --top 1e12");
    assert!((1..6).contains(&rows.len()));
    assert!(rows.iter().all(|row| row["lifespan"].as_u64() > Some(0)));
}

#[test]
fn the_density_study_counts_live_cells_on_the_grid_that_is_given() {
    let sandbox = Sandbox::new();
    let study = |setting: &str| {
        run(&sandbox, &format!("density-study {setting}"), "--size 16 --generations 1 --plot=")
    };
    // Every cell is born and survives; and every cell flips.
    assert!(study("-r B012345678/S012345678").iter().all(|row| row["final"] == 1.0));
    assert!(study("-r B012345678/S")[0]["final"].as_f64() > Some(0.9));
    assert_eq!(study("-r B2/S34 -t hex"), study("-r B2/S34H"));
    assert_eq!(study("--pattern brain-ship"), study("-r /2/3"));
    assert_ne!(study("-t bounded:16x16"), study(""));
}

#[test]
fn the_game_stays_on_its_grid() {
    let sandbox = Sandbox::new();
    let play = |setting: &str, options| run(&sandbox, &format!("two-player {setting}"), options);
    assert_eq!(play("-r Immigration:T30,30", ""), play("-t torus:30x30", ""));
    // The glider reaches the block only by going around the torus.
    sandbox.write("board.rle", "x = 9, y = 3, rule = Immigration:T12,12\n.A5.2B$2.A4.2B$3A!");
    assert_eq!(play("", "--start board.rle")[0]["winner"], "red");
}

#[cfg(unix)]
#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_gets_every_argument_as_it_was_typed() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/cluster/census-parallel.sh");
    let words =
        ["x{#}y", "{}", "{= 1 =}", ":::", "it's \"$HOME\" `a` \\n *", "a\nb\n", "¯é", "-{.}"];
    for word in words {
        let (sandbox, seed) = (Sandbox::new(), word.trim_start_matches('-'));
        let run = std::process::Command::new(script)
            .args([word, "2", "--soups", "4", "--seed", seed])
            .env("CELLARIUM", env!("CARGO_BIN_EXE_cellarium"))
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        assert!(run.status.success(), "{word}: {}", String::from_utf8_lossy(&run.stderr));
        sandbox.command("census --soups 4 -o whole.json --seed").arg(seed).assert().success();
        assert_eq!(sandbox.read(&format!("{word}/census.json")), sandbox.read("whole.json"));
    }
}

#[test]
fn the_picture_of_a_game_ends_on_its_result() {
    let sandbox = Sandbox::new();
    run(&sandbox, "two-player", "--red o! --blue block --gif %d.svg");
    assert!(sandbox.read("0.svg").contains(">red 1 · blue 4 · generation 0<"));
    assert!(sandbox.read("1.svg").contains(">blue wins · red 0 · blue 4 · generation 1<"));
}
