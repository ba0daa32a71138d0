//! Wrong cells.

use super::{assert_says, cells, sandbox};

#[test]
fn the_end_of_an_engines_reach_is_no_wall() {
    let sandbox = sandbox();
    let leap = sandbox.record("run edge.rle -g 100 --engine hashlife");
    assert_eq!((&leap["population"], &leap["x"]), (&5.into(), &"1152921504606846985".into()));
    for engine in ["auto", "tiles", "reference"] {
        for grid in ["infinite", "torus:0x200"] {
            let command = format!("run edge.rle -g 100 --engine {engine} -t {grid} --format json");
            let run = sandbox.command(&command).output().unwrap();
            let [stdout, stderr] = [&run.stdout, &run.stderr].map(|it| String::from_utf8_lossy(it));
            if run.status.success() {
                assert_says(&stdout, r#""population":5,"x":"1152921504606846985""#);
            } else {
                assert_ne!((engine, grid), ("auto", "infinite"));
                assert_says(&stderr, "2^60");
            }
        }
    }
}

#[test]
fn bound_variables_are_expanded_in_gollys_order() {
    let sandbox = sandbox();
    assert_eq!(cells(&sandbox, "order.rle -g 1"), "A2B!");
    assert_eq!(cells(&sandbox, "order2.rle -g 1"), ".A$2AB$.B!");
}

#[test]
fn a_live_cell_counts_itself_under_weights() {
    assert_eq!(sandbox().record("run gauss.rle -g 1")["population"], 0);
}

#[test]
fn a_glued_grid_follows_a_longer_range() {
    let (sandbox, rule) = (sandbox(), "R2,C0,M1,S10..16,B11..14,NM");
    let start = "soup:20x20:a -t wrap.lua:20x20";
    assert_eq!(sandbox.record(&format!("run {start} -r {rule} -g 3"))["population"], 39);
    let code = format!("print(ca.universe:set_rule('{rule}'):step(3).population)");
    assert_eq!(sandbox.succeeds(&format!("script --pattern {start} -e {code}")), "39\n");
}

#[test]
fn a_pattern_is_the_same_under_its_smallest_and_largest_rule() {
    let sandbox = sandbox();
    let cases = [
        "antiglider",
        "glider",
        "xp4_33 -r B0134/S1",
        "xp2_33 -r B013/S012",
        "xs4_33 -r B0123478/S01234678",
    ];
    for case in cases {
        let record = sandbox.record(&format!("classify {case}"));
        let code = record["apgcode"].as_str().unwrap_or_else(|| panic!("{case}: {record}"));
        for key in ["min_rule", "max_rule", "min_totalistic_rule", "max_totalistic_rule"] {
            let rule = record[key].as_str().unwrap();
            let again = sandbox.record(&format!("classify {code} -r {rule}"));
            assert_eq!((&again["apgcode"], &again["onset"]), (&code.into(), &0.into()), "{rule}");
        }
    }
}
