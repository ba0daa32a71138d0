//! Reading, naming, placing and saving under the families of blocks, lines, triangles and many states.

use crate::sandbox::Sandbox;

#[test]
fn a_saved_run_goes_on_as_an_unbroken_one() {
    let sandbox = Sandbox::new();
    for rule in [
        "Critters",
        "Sand",
        "BBM|Sand",
        "PCA_4",
        "R2,C0,S8-16,B9-12,NL",
        "B01/S23LE",
        "Rule129",
        "C1599K3R1",
        "047/0358/5",
        "b2s23d",
        "W57",
    ] {
        for grid in ["infinite", "torus:22x18"] {
            sandbox.write(
                "start.rle",
                format!("#CXRLE Pos=-3,1\nx = 5, y = 3, rule = {rule}\n2obo$b4o$obo!"),
            );
            let start = format!("run start.rle -t {grid}");
            let whole = sandbox.succeeds(&format!("{start} -g 27 --engine reference -o -"));
            for (engine, file) in [("tiles", "part.rle"), ("hashlife", "part.mc")] {
                sandbox.succeeds(&format!("{start} -g 7 --engine {engine} -o {file}"));
                let rest = sandbox.succeeds(&format!("run {file} -g 20 --engine {engine} -o -"));
                assert_eq!(rest, whole, "{rule} on {grid} and {engine}");
            }
        }
    }
}

#[test]
fn files_start_at_even_coordinates_where_that_matters() {
    let sandbox = Sandbox::new();
    let ball = sandbox.succeeds("run o! -r BBM -g 1 -o -");
    assert!(
        ball.starts_with("#CXRLE Pos=0,0 Gen=1\nx = 2, y = 2,") && ball.ends_with("\n$bo!\n"),
        "{ball}"
    );
    assert!(sandbox.warnings("run o! -r BBM -g 1 -o ball.rle").contains("generation matters"));
}

#[test]
fn a_reversible_rule_runs_backward() {
    let sandbox = Sandbox::new();
    let start = sandbox.succeeds("run soup:20x20 -r Critters -o -");
    sandbox.succeeds("run soup:20x20 -r Critters -g 1001 -o later.rle");
    assert_eq!(sandbox.succeeds("run later.rle -g -1001 -o -"), start);
    let past = sandbox.record("run o! -r BBM -g -2^70");
    assert_eq!([&past["generation"], &past["x"]], ["-1180591620717411303424"; 2]);
    assert!(sandbox.warnings("run o! -r BBM -g -3 -o past.rle").contains("negative generation"));
    assert_eq!(sandbox.record("run past.rle -g 3")["x"], 0);
    for arguments in ["glider", "o! -r Sand", "o! -r BBM -t bounded:8x8"] {
        assert!(
            sandbox.fails(2, &format!("run {arguments} -g -1")).contains("cannot run backward")
        );
    }
    sandbox.write(
        "back.lua",
        "print(require('cellarium').world('o!', { rule = 'BBM' }):step(2):step(-5).generation)",
    );
    assert_eq!(sandbox.succeeds("script back.lua"), "-3\n");
}

#[test]
fn a_grid_must_fit_the_rules_period() {
    let sandbox = Sandbox::new();
    for (rule, grid, fits) in [
        ("BBM", "torus:30x30", true),
        ("BBM", "torus:31x30", false),
        ("BBM", "T30+1,30", false),
        ("BBM", "bounded:31x29", true),
        ("BBM", "klein:32x32", true),
        ("BBM", "klein:31x32", false),
        ("B4/S34L", "torus:30x31", false),
        ("B4/S34L", "T30+1,31", true),
        ("B4/S34L", "sphere:30", false),
    ] {
        let message = sandbox
            .fails(if fits { 0 } else { 1 }, &format!("run soup:9x9 -r {rule} -t {grid} -g 9"));
        assert_eq!(message.contains("do not meet"), !fits, "{rule} on {grid}: {message}");
    }
    let cells = sandbox.record("run soup:30x30")["population"].clone();
    for grid in ["torus:30x30", "bounded:30x30"] {
        assert_eq!(
            sandbox.record(&format!("run soup:30x30 -r Sand -t {grid}"))["population"],
            cells
        );
    }
}

#[test]
fn other_spellings_give_the_canonical_one() {
    let sandbox = Sandbox::new();
    for (given, canonical) in [
        ("MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"),
        ("History", "LifeHistory"),
        ("b3s23investigator", "LifeInvestigator"),
        ("modjvn-32", "Hutton32"),
        ("rule030:ring:9", "Rule30:T9,1"),
        ("c1599k3r1", "C1599K3R1"),
        ("b2s12ht", "B2/S12HT"),
        ("r2b0000c0s0001f0z", "R2,C0,S0,5-9,B7-8"),
        ("g3r2b0000c0s0001f0", "R2,C3,S5-9,B7-8"),
        ("B3/S23/F10/K/L8", "b3s23f01kl8"),
    ] {
        assert_eq!(sandbox.record(&format!("rule {given}"))["rule"], canonical);
    }
    let after = |rule: &str| {
        sandbox.record(&format!("run soup:20x20 -r {rule} -g 30"))["population"].clone()
    };
    for [a, b] in [
        ["b3s23d1-2", "23/3/4"],
        ["b3s23f0123kl4", "R1,B3,S2-3,F0-3,K,L4,NM"],
        ["B2/S23/D", "b2s23d"],
        ["C10K2R1", "Rule150"],
    ] {
        assert_eq!(after(a), after(b), "{a}");
    }
    sandbox.write("ball.mcl", "#MCell 4.20\n#GAME Margolus\n#RULE MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15\n#BOARD 30x30\n#WRAP 1\n#L A\n");
    assert_eq!(sandbox.record("classify ball.mcl")["period"], 30);
}

#[test]
fn what_is_refused_is_called_by_its_name() {
    let sandbox = Sandbox::new();
    for (rule, cause) in [
        ("R1,I4,S2-3,B3,NM", "Integer"),
        ("R1,G3,L1,B3,S2-3,RB3,RS5,NM", "Regenerating"),
        ("b2ics23fc", "range 2"),
        ("3D4,5/5", "3D"),
        ("M0,1,2", "16 numbers"),
        ("M0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,16", "0 to 15"),
        ("Rule256", "0 to 255"),
        ("C2187K3R1", "below 3^7"),
        ("B03/S23History", "B0"),
        ("B4/S34LHistory", "neighborhood"),
        ("b3s23d1-0", "only the first"),
        ("R1,B3,S2,F9,K,L,NM", "cannot occur"),
    ] {
        let message = sandbox.fails(1, &format!("rule {rule}"));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_folder_may_name_rules() {
    let sandbox = Sandbox::new();
    let list = "\u{feff}# mine\r\nMine, My Own|B36/S23\r\nTurns | Life|Seeds | Two in turn.\r\nLife | B3/S238\r\nOops\r\nLoop | Loop\r\n";
    sandbox.write("mine/named.txt", list);
    for (name, rule) in [("my-own", "B36/S23"), ("Turns", "B3/S23|B2/S"), ("Life", "B3/S238")] {
        assert_eq!(sandbox.record(&format!("rule {name} --path mine"))["rule"], rule);
    }
    let warnings = sandbox.warnings("rule Life --path mine");
    assert!(
        warnings.contains("elsewhere B3/S23") && warnings.contains("line 5 is not used"),
        "{warnings}"
    );
    assert!(
        sandbox
            .fails(1, "rule Loop --path mine")
            .contains("named.txt: line 6: Loop cannot be used")
    );
    assert_eq!(sandbox.records("list rules --path mine")[1]["description"], "Two in turn.");
}

#[test]
fn a_file_with_the_name_of_a_newer_notation_is_still_used() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("rule HighLife -o Rule110.rule");
    assert_eq!(sandbox.record("rule Rule110 --path .")["lattice"], "square");
    assert!(sandbox.warnings("rule Rule110 --path .").contains("elsewhere means another"));
    assert_eq!(sandbox.record("rule Rule110")["lattice"], "line");
}

#[test]
fn a_file_comes_before_a_newer_built_in_name() {
    let sandbox = Sandbox::new();
    for (file, name) in [("sand", "Sand"), ("super", "Super"), ("Rule-30", "Rule30")] {
        sandbox.succeeds(&format!("rule HighLife -o {file}.rule"));
        assert_eq!(sandbox.record(&format!("rule {name} --path ."))["rule"], file);
    }
}

#[test]
fn counts_that_only_a_weighted_center_reaches_tell_rules_apart() {
    let rule = |text| cellarium_notation::rule::parse(text).unwrap().unwrap();
    assert_ne!(rule("R2,D0,S73-81,B3,NG"), rule("R2,D0,S,B3,NG"));
    assert_ne!(rule("R2,B3,S73-81,G0-1-1,NG"), rule("R2,B3,S,G0-1-1,NG"));
}

#[test]
fn a_lines_background_is_never_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("run o! -r Rule45 -g 1 -o line.rle");
    assert!(sandbox.warnings("run line.rle -t ring:9").contains("mean something else"));
    assert_eq!(sandbox.warnings("run line.rle"), "");
    assert!(
        sandbox.record("classify o! -r Rule255")["detail"].as_str().unwrap().contains("background")
    );
    assert_eq!(sandbox.record("run o! -r Rule51|Rule204 -t ring:9 -g 2")["population"], 8);
}

#[test]
fn wires_turn_with_their_pattern() {
    let sandbox = Sandbox::new();
    let code = "local wire = require('cellarium').pattern('M3I!', { rule = 'Nobili32' })
        print(wire:rotate(90):step(2):rotate(-90) == wire:step(2), wire:rotate(90))";
    sandbox.write("turn.lua", code);
    assert_eq!(sandbox.succeeds("script turn.lua"), "true\tP$L$L$L!\n");
}
