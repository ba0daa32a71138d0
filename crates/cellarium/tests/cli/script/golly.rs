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
