//! Plugins of each kind, and their sandbox.

use cellarium_core::{Rule, Transition};
use cellarium_io::Library;

use crate::sandbox::Sandbox;

fn lowered(plugin: &str) -> Transition {
    let rule: Rule = cellarium_lua::plugins().rule("test.lua", plugin.as_bytes(), &[]).unwrap().0;
    rule.definition().transitions[0].clone()
}

#[test]
fn a_rule_lowers_to_the_transition_of_its_string() {
    let life = "function(c, n) local k = COUNT return (k == 3 or k + c == 3) and 1 or 0 end";
    let by_count = life.replace("COUNT", "n[1]");
    let by_position = life.replace("COUNT", "0 for _, state in pairs(n) do k = k + state end");
    let cases = [
        ("B3/S23", format!("by_count = {by_count}")),
        ("B3/S23", format!("by_position = {by_position}")),
        ("B3/S23H", format!("neighborhood = 'hex', by_count = {by_count}")),
        (
            "B1e/S",
            "by_position = function(c, n) local all = 0 \
            for i = 1, #n do all = all + n[i] end \
            return c == 0 and all == 1 and n.N + n.E + n.S + n.W or 0 end"
                .into(),
        ),
        (
            "/2/256",
            "states = 256, by_count = function(c, n) \
            return (c > 0 or n[1] == 2) and (c + 1) % 256 or 0 end"
                .into(),
        ),
        (
            "R3,C9,S,B4,NM",
            "states = 9, neighborhood = square(3), by_count = function(c, n) \
            return (c > 0 or n[1] == 4) and (c + 1) % 9 or 0 end"
                .into(),
        ),
    ];
    let square = "local function square(r) local all = {} for x = -r, r do for y = -r, r do \
        if x ~= 0 or y ~= 0 then all[#all + 1] = { x, y } end end end return all end";
    for (spelling, fields) in cases {
        let native = Library::default().automaton(spelling, None).unwrap();
        let expected = format!("{:?}", native.rule().definition().transitions[0]);
        assert_eq!(format!("{:?}", lowered(&format!("{square} return {{ {fields} }}"))), expected);
    }
}

#[test]
fn rules_do_what_their_functions_say() {
    super::passes(include_str!("rules.lua"));
}

#[test]
fn a_rule_with_too_many_cases_is_asked_on_demand() {
    let plugin = "return { states = 40, by_position = function(c, n) \
        local sum = c for i = 1, 8 do sum = sum + i * n[i] end \
        return sum == 500 and 'bad' or sum % 40 end }";
    assert!(matches!(lowered(&plugin.replace("500", "-1")), Transition::Function(_)));
    let sandbox = Sandbox::new();
    sandbox.write("Sum.lua", plugin.replace("500", "-1"));
    let run = |engine| sandbox.succeeds(&format!("run A! -r Sum.lua -g 12 -o - --engine {engine}"));
    assert_eq!(run("tiles --threads 2"), run("reference"));
    assert_eq!(run("hashlife"), run("reference"));

    sandbox.write("Sum.lua", plugin);
    assert!(sandbox.fails(1, "run A! -r Sum.lua -g 30").contains("from by_position with cell ="));
}

#[test]
fn a_plugin_serves_every_command() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine/Plain.lua",
        "return { by_count = function(c, n) \
        return (n[1] == 3 or n[1] + c == 3) and 1 or 0 end }",
    );
    let rule = "-r plain --path mine";
    assert_eq!(sandbox.record(&format!("classify lwss {rule}"))["apgcode"], "xq4_6frc");
    let jump = format!("run acorn {rule} -g 2^40 --engine hashlife");
    assert_eq!(sandbox.record(&jump)["population"], 633);
    let census = |rule: &str| sandbox.records(&format!("census --soups 20 {rule}"));
    let counts = |rule| census(rule).iter().map(|row| row["count"].clone()).collect::<Vec<_>>();
    assert_eq!(counts(rule), counts(""));
}

#[test]
fn a_glued_torus_is_a_torus_and_saved_files_find_it() {
    let sandbox = Sandbox::new();
    sandbox.write("wrap.lua", "return { glue = function(x, y, w, h) return x % w, y % h end }");
    for rule in ["Life", "R2,C2,S5-9,B7-8"] {
        let cells = |grid| {
            let rle =
                sandbox.succeeds(&format!("run soup:9x9 -r {rule} -t {grid}:13x11 -g 9 -o -"));
            rle.lines().skip_while(|line| !line.starts_with('x')).skip(1).collect::<String>()
        };
        assert_eq!(cells("wrap.lua"), cells("torus"));
    }
    sandbox.succeeds("run lwss -t mobius:20x15 -g 7 -o ship.rle");
    // The ship needs 40 generations to go round, and comes back upside down.
    assert_eq!(sandbox.record("classify ship.rle")["rule"], "B3/S23:mobius:20x15");
    assert_eq!(sandbox.record("classify ship.rle")["period"], 80);
}

#[test]
fn a_detector_adds_its_keys() {
    let record = Sandbox::new().record("classify r-pentomino --detector peak");
    assert_eq!((&record["peak"], &record["peak_generation"]), (&319.into(), &821.into()));
}

#[test]
fn a_bad_plugin_ends_with_a_clear_error() {
    let rules = [
        ("while true do pcall(function() while true do end end) end", "loop forever"),
        (
            "local t = {} while true do pcall(function() t[#t + 1] = ('x'):rep(1e6) end) end",
            "64 MB",
        ),
        ("io.open 'secret'", "bad.lua:1: a plugin cannot use `io`"),
        ("require 'os'", "cannot use `require`"),
        ("load 'return 1'", "cannot use `load`"),
        ("math.random()", "cannot use `math.random`"),
        ("local _ = ('').dump", "cannot use `string.dump`"),
        ("setmetatable({}, { __gc = function() while true do end end })", "`__gc`"),
        ("local _ = ('a'):rep(9999):find(('.-'):rep(9) .. 'b')", "could take too long"),
        ("table.move({}, 1, 1 << 50, 2)", "items at once"),
        ("local _ = (''):rep(1 << 50)", "must return a table, not nil"),
        ("\x1bLua", "binary chunk"),
        ("return { by_count = function(c, n) return n[2] + 1 end }", "there is no count[2]"),
        (
            "return { by_count = function()\nwhile true do end end }",
            "bad.lua:2: the plugin ran past",
        ),
        ("return { by_cuont = 1 }", "did you mean `by_count`?"),
        ("return { states = 257 }", "2 to 256 states"),
        ("return { neighborhood = { { 1, 0 }, { 1, 0 } } }", "{ 1, 0 } is listed twice"),
        (
            "return {\nby_count = function(c, n) return n[1] == 5 and 2 or 0 end }",
            "bad.lua:2: expected a state from 0 to 1, but got 2\n  \
             from by_count with cell = 0, count = { [0] = 3, [1] = 5 }",
        ),
        (
            "return { neighborhood = 'hex', by_position = function(c, n) return n.NE end }",
            "unknown neighbor `NE`",
        ),
        (
            "local n = 0 return { by_count = function() n = n + 1 return n > 2 and 1 or 0 end }",
            "two answers for one input",
        ),
    ];
    let others = [
        ("run o! -t bad.lua:4x4", "return { glue = function() return 4, 0 end }", "x = -1, y = -1"),
        ("render o! -o x.png --theme bad.lua", "return { alvie = 'red' }", "did you mean `alive`?"),
        (
            "classify o! --detector bad.lua",
            "return { keys = { 'size' }, detect = function() return { siez = 1 } end }",
            "did you mean `size`?",
        ),
    ];
    let sandbox = Sandbox::new();
    let rules = rules.map(|(code, words)| ("run o! -r bad.lua", code, words));
    for (command, code, words) in rules.into_iter().chain(others) {
        sandbox.write("bad.lua", code);
        let message = sandbox.fails(1, command);
        assert!(message.contains(words) && message.contains("bad.lua"), "{code}: {message}");
    }
}
