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
}

#[test]
fn a_census_finds_what_classify_does_in_the_same_soups() {
    let sandbox = Sandbox::new();
    for (rule, size, shape) in [
        ("B456/S12L", "11x9", "11x9"),
        ("BBM", "3x3", "3x3"),
        ("MargSingRot", "3x2", "3x2"),
        ("Rule173", "6x5", "30x1"),
        ("Rule35", "6x5", "30x1"),
    ] {
        let census =
            format!("census -r {rule} --size {size} --seed s --soups 8 --max-generations 2000");
        let soups: Vec<String> = (0..8).map(|number| format!("soup:{shape}:s{number}")).collect();
        let classified =
            sandbox.records(&format!("classify {} -r {rule} -g 2000", soups.join(" ")));
        let counted = sandbox.records(&format!("{census} --per-soup"));
        let pairs = counted.iter().zip(&classified).filter(|(_, it)| it["objects"].is_object());
        assert!(pairs.clone().count() >= 4, "{rule}");
        pairs.for_each(|(soup, record)| assert_eq!(soup["objects"], record["objects"], "{rule}"));
    }
}

#[test]
fn a_soup_symmetry_that_the_cells_lack_is_pointed_out() {
    let sandbox = Sandbox::new();
    let census = |rest: &str| format!("census --soups 1 --max-generations 24 -r {rest}");
    let warning = sandbox.warnings(&census("B45/S34L --symmetry D8_1"));
    assert!(warning.contains("those of C1, C2_2, D2_+2 do"), "{warning}");
    for (rest, is_lost) in [
        ("BBM --symmetry D8_4", false),
        ("BBM --symmetry D8_1", true),
        ("Rule73 --symmetry D2_+2", false),
    ] {
        assert_eq!(sandbox.warnings(&census(rest)).contains("do not stay"), is_lost, "{rest}");
    }
    assert!(sandbox.fails(1, &census("Rule73 --symmetry C4_1")).contains("a line has no"));
}

#[test]
fn a_sweep_takes_rules_of_any_lattice_together() {
    let sandbox = Sandbox::new();
    let sweep = "sweep --soups 2 --size 6x6 --max-generations 200";
    let rows = sandbox.records(&format!("{sweep} Rule0 Rule30 B456/S12L Rule168..Rule170"));
    let verdicts: Vec<_> = rows.iter().map(|row| row["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts, ["dies", "explosive", "stable", "dies", "stable"]);
    for family in ["elementary", "margolus", "triangular"] {
        assert_eq!(sandbox.records(&format!("{sweep} --random 3 --family {family}")).len(), 3);
    }
}

#[test]
fn scripts_turn_and_find_triangles_and_blocks() {
    let script = r#"
        local c = require "cellarium"
        for rule, angle in pairs { ["B45/S34L"] = 60, BBM = 90, PCA_4 = 90 } do
            local soup = c.pattern("soup:9x7", { rule = rule })
            assert(soup:rotate(angle):step(3) == soup:step(3):rotate(angle), rule)
            assert(soup:flip("x"):flip("y") == soup:rotate(180), rule)
        end
        local function triangles(rle) return c.pattern(rle, { rule = "B45/S34L" }) end
        assert(#triangles("obo!"):components() == 1 and #triangles("o2bo!"):components() == 2)
        assert(#triangles("o5bo4bo!"):find("o!") == 2)
        assert(#triangles("o5bo4bo!"):find("o!", { any_orientation = true }) == 3)
    "#;
    let sandbox = Sandbox::new();
    sandbox.write("turn.lua", script);
    sandbox.succeeds("script turn.lua");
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
