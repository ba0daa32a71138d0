//! `cellarium script`, and plugins in every command.

mod docs;
mod golly;
mod plugins;
mod shipped;

use std::io::{BufRead, BufReader};

use crate::sandbox::{Sandbox, signal};

/// Runs a Lua file of assertions, which may use `check.lua`.
#[track_caller]
pub fn passes(code: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("check.lua", include_str!("script/check.lua"));
    sandbox.write("test.lua", code);
    sandbox.succeeds("script test.lua");
}

#[test]
fn patterns_are_values() {
    passes(include_str!("script/patterns.lua"));
}

#[test]
fn worlds_and_rules_run() {
    passes(include_str!("script/worlds.lua"));
}

#[test]
fn models_do_what_their_functions_say() {
    passes(include_str!("script/models.lua"));
}

#[test]
fn arrays_and_measurements_go_by_true_states() {
    passes(include_str!("script/measures.lua"));
}

#[test]
fn analysis_and_output_work() {
    passes(include_str!("script/analysis.lua"));
}

#[test]
fn map_copies_functions_and_keeps_order() {
    passes(include_str!("script/map.lua"));
}

#[test]
fn each_mistake_is_explained() {
    passes(include_str!("script/mistakes.lua"));
}

#[test]
fn an_error_has_its_place_and_traceback() {
    let sandbox = Sandbox::new();
    sandbox.write("lab/part.lua", "return function(ca)\n  ca.world { rul = 'Life' }\nend");
    sandbox.write("lab/main.lua", "#!cellarium script\nrequire 'part'(require 'cellarium')");
    let expected = "error: lab/part.lua:2: unknown option `rul`; did you mean `rule`?\n\
                    stack traceback:\n\
                    \tlab/part.lua:2: in function 'part'\n\
                    \tlab/main.lua:2: in main chunk\n";
    assert_eq!(sandbox.fails(1, "script lab/main.lua"), expected);
    assert!(sandbox.fails(1, "script colisions").contains("did you mean `collisions`?"));
}

#[test]
fn arguments_reach_the_script() {
    let sandbox = Sandbox::new();
    let code = "-- Says what it is given.\n\
                local given = require 'cellarium'.arguments { 'a', top_n = 1, quick = false }\n\
                print(given[1], given.top_n, given.quick, select('#', ...))";
    sandbox.write("show.lua", code);
    assert_eq!(sandbox.succeeds("script show"), "a\t1\tfalse\t0\n");
    assert_eq!(sandbox.succeeds("script show b -- --top-n 1e3 --quick"), "b\t1000\ttrue\t4\n");
    assert!(sandbox.succeeds("script show -- --help").starts_with("Says what it is given.\n"));
    assert!(sandbox.fails(1, "script show -- --top-m 2").contains("did you mean `--top-n`?"));
    assert!(sandbox.fails(1, "script show -- --top-n x").contains("must be a whole number"));
}

#[test]
fn the_universe_is_saved_only_after_success() {
    let sandbox = Sandbox::new();
    let run = |code: &str| format!("script --pattern glider -r HighLife -o out.rle -e {code}");
    sandbox.fails(3, &run("pcall(os.exit,3)"));
    sandbox.fails(1, &run("error()"));
    assert!(!sandbox.path("out.rle").exists());
    sandbox.succeeds(&run("ca.universe:step(8);os.exit()"));
    let saved = sandbox.record("run out.rle -g 0");
    assert_eq!((&saved["rule"], &saved["generation"]), (&"B36/S23".into(), &8.into()));
}

#[test]
fn the_prompt_shows_values_and_continues_lines() {
    let entries =
        "local p = ca.pattern 'block'\np.population +\n1\nfor i = 1, 2 do\nprint(i) end\n{ p }\n";
    let sandbox = Sandbox::new();
    let run = sandbox.command("script").write_stdin(entries).assert().success();
    run.stdout("5\n1\n2\n[\"2o$2o!\"]\n");
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_loops_and_native_calls() {
    let endless = [
        "while true do pcall(function() while true do end end) end",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "ca.map(4, function() while true do end end)",
        "while true do pcall(function() ca.soup { rule = 'Seeds' }:step '1e9' end) end",
    ];
    for code in endless {
        let sandbox = Sandbox::new();
        sandbox.write("loop.lua", format!("local ca = require 'cellarium'\nprint 'begun'\n{code}"));
        let mut child = sandbox.spawn("script loop.lua");
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        signal(&child, "INT");
        let ended = child.wait_with_output().unwrap();
        assert_eq!(ended.status.code(), Some(130), "{code}");
        // The frame would also end a stuck process with 130, but without a word.
        assert!(String::from_utf8_lossy(&ended.stderr).contains("interrupted"), "{code}");
    }
}
