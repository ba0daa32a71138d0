//! Rules that differ from time to time or from place to place, in every command.

use serde_json::json;

use crate::sandbox::Sandbox;

const RULES: [&str; 5] = [
    "Life|HighLife",
    "Life|B38/S23|B3/S238",
    "Life|R2,C0,S5-9,B7-8",
    "B45/S34L",
    "B2/S1LE|B3/S123LE",
];

#[test]
fn a_saved_run_goes_on_as_an_unbroken_one_on_every_engine() {
    let sandbox = Sandbox::new();
    for rule in RULES {
        for grid in ["infinite", "torus:22x18"] {
            let start = format!("run soup:13x12:phases -r {rule} -t {grid}");
            let whole = sandbox.succeeds(&format!("{start} -g 47 --engine reference -o -"));
            for (engine, file) in [("tiles", "part.rle"), ("hashlife", "part.mc")] {
                sandbox.succeeds(&format!("{start} -g 7 --engine {engine} -o {file}"));
                let rest = sandbox.succeeds(&format!("run {file} -g 40 --engine {engine} -o -"));
                assert_eq!(rest, whole, "{rule} on {grid} and {engine}");
            }
        }
    }
}

#[test]
fn a_period_is_a_whole_number_of_the_rules() {
    let sandbox = Sandbox::new();
    for (pattern, rule, code) in [
        ("block", "Life|Life", "xp2_33"),
        ("blinker", "Life|Life|Life", "xp6_7"),
        ("glider", "Life|HighLife|Life", "xq12_153"),
    ] {
        assert_eq!(sandbox.record(&format!("classify {pattern} -r {rule}"))["apgcode"], code);
    }
    let gun = sandbox.record("classify gosper-glider-gun -r Life|Life|Life|Life");
    assert_eq!((&gun["kind"], &gun["period"]), (&json!("gun"), &json!(60)));
    let far = sandbox.record("run glider -r Life|Life|Life|Life|Life -g 4e30");
    assert_eq!(far["x"], "1000000000000000000000000000000");
}

#[test]
fn a_triangle_depends_on_which_way_it_points() {
    let sandbox = Sandbox::new();
    let after = |x: i32| {
        sandbox.write("dot.rle", format!("#CXRLE Pos={x},0\nx = 1, y = 1, rule = B1/SLE\no!"));
        sandbox.record("run dot.rle -g 1")["y"].clone()
    };
    assert_eq!([after(0), after(1), after(-2)], [-1, 0, -1]);
    assert!(sandbox.fails(1, "census -r B45/S34L").contains("no apgcodes"));
}

#[test]
fn rules_that_cannot_take_turns_are_refused() {
    let sandbox = Sandbox::new();
    for (rule, cause) in [
        ("Life|B2/S34H", "lattice"),
        ("Life|/2/3", "states"),
        ("Life|B03/S23", "B0"),
        ("Life|", "empty"),
    ] {
        assert!(sandbox.fails(1, &format!("rule {rule}")).contains(cause), "{rule}");
    }
    assert_eq!(sandbox.record("rule b3s23|23/36:T8,8")["rule"], "B3/S23|B36/S23:T8,8");
}
