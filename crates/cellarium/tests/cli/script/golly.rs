//! `golly()`

use crate::sandbox::{Sandbox, golly};

#[test]
fn commands_do_what_the_help_says() {
    super::passes(include_str!("golly.lua"));
}

#[test]
fn an_exit_with_a_message_fails() {
    let sandbox = Sandbox::new();
    sandbox
        .write("check.lua", "local g = golly() pcall(g.exit, g.getstring('Why?')) error 'alive'");
    assert_eq!(sandbox.fails(1, "script check.lua -o out.rle -- empty"), "error: empty\n");
    assert!(!sandbox.path("out.rle").exists());
    sandbox.succeeds("script check.lua");
}

#[test]
fn cells_are_never_dropped_or_changed_without_a_warning() {
    let cases = [
        ("g.parse 'oz!'", "passed over \"z\""),
        ("g.setrule 'WireWorld:T2,2'", "cells outside the grid of WireWorld:T2,2 were removed"),
        ("g.setrule '/2/3'", "/2/3 has no states above 2"),
        ("g.setalgo 'HashLife'", "HashLife cannot run WireWorld, so the rule is now B3/S23"),
    ];
    let sandbox = Sandbox::new();
    for (code, warning) in cases {
        sandbox.write("edit.lua", format!("local g = golly() {code}"));
        let stderr = sandbox.fails(0, "script edit.lua --pattern 3C! -r WireWorld");
        assert!(stderr.contains(warning), "{stderr}");
    }
}

#[test]
fn dialogs_take_answers_and_paths_as_they_are_typed() {
    let sandbox = Sandbox::new();
    let code = "local g = golly()\n\
                g.open(g.opendialog())\n\
                g.open(g.getpath())\n\
                print(g.getpop(), g.query('Go on?', '', 'Sure', 'Never'))";
    sandbox.write("lab/ask.lua", code);
    sandbox.write("mine.rle", "3o!");
    assert_eq!(sandbox.succeeds("script lab/ask.lua mine.rle sure"), "3\tSure\n");
    assert!(sandbox.fails(1, "script lab/ask.lua mine.rle yes").contains("Sure, Never, Cancel"));
}

#[test]
fn a_new_pattern_keeps_the_scripts_grid() {
    let sandbox = Sandbox::new();
    sandbox.write("new.lua", "local g = golly() g.setrule 'B3/S2' g.new '' print(g.getrule())");
    assert_eq!(sandbox.succeeds("script new.lua -t torus:9x9"), "B3/S2\n");
}

fn script(name: &str) -> String {
    format!("script {}", golly(&format!("Scripts/Lua/{name}.lua")).display())
}

#[test]
#[ignore = "needs Golly"]
fn gollys_own_scripts_build_their_patterns() {
    let populations = [
        ("bricklayer", 968),
        ("gun-demo", 2418),
        ("life-integer-gun30", 6759),
        ("pd-glider", 4845),
        ("p1100-MWSS-gun", 19528),
    ];
    let sandbox = Sandbox::new();
    for (name, population) in populations {
        sandbox.succeeds(&format!("{} -o out.rle", script(name)));
        assert_eq!(sandbox.record("run out.rle -g 0")["population"], population, "{name}");
    }
}

#[test]
#[ignore = "needs Golly"]
fn gollys_own_scripts_work_on_a_pattern() {
    let sandbox = Sandbox::new();
    let printed =
        |name, pattern| sandbox.succeeds(&format!("{} --pattern {pattern}", script(name)));
    assert!(printed("oscar", "pulsar").contains("period = 3"));
    assert!(printed("oscar", "glider").contains("c/4"));
    assert!(printed("density", "glider").contains("0.555"));

    let result = |name, select| {
        sandbox.succeeds(&format!("{} --pattern 3o$o$bo! {select} -o out.rle", script(name)));
        sandbox.record("run out.rle -g 0")
    };
    assert_eq!(result("invert", "")["population"], 4);
    assert_eq!(result("tile", "--select -3,-3,9,12")["population"], 60);
    assert_eq!(result("make-torus", "--select -2,-2,10,8")["rule"], "B3/S23:T10,8");
}

#[test]
#[ignore = "needs Golly"]
fn gollys_own_scripts_find_what_they_saved() {
    let sandbox = Sandbox::new();
    let result = |name, options| {
        let mut command = sandbox.command(&format!("{} {options} -o out.rle", script(name)));
        command.env("HOME", sandbox.path("")).assert().success();
        sandbox.read("out.rle")
    };
    // The second run loads the tiles that the first has stored.
    let built = result("metafier", "--pattern obo!");
    assert!(sandbox.path(".golly/metapixel-ON.rle").exists());
    assert!(result("metafier", "--pattern obo!") == built);
    // This one writes a rule file, and then sets that rule.
    let plain = result("toLife", "--pattern ABC! -r LifeHistory");
    assert_eq!(plain, "x = 3, y = 1, rule = B3/S23\nobo!\n");
}
