//! Limits on memory and time, and Ctrl-C.

use super::{assert_says, sandbox};
use crate::sandbox::{golly, signal};
use crate::view::Tmux;

/// Commands that would take hundreds of megabytes, and the megabytes that each is allowed.
const HUNGRY: [(&str, u64); 5] = [
    ("classify soup:2800x2800 -g 1", 20),
    ("render soup:2000x2000 -g 2 -o a.gif", 20),
    ("classify ranges.rle -g 1", 50),
    ("convert soup:9000x9000 a.rle", 20),
    ("script -e 't = {} for i = 1, 1e8 do t[i] = i end'", 20),
];

#[test]
#[ignore = "slow in an unoptimized build"]
fn no_plugin_outlives_its_limits() {
    let sandbox = sandbox();
    let escapes = [
        "local t = setmetatable({}, { __index = function() while true do end end }) table.unpack(t, 1, 9)",
        "local t = setmetatable({}, { __tostring = function() while true do end end }) tostring(t)",
        "string.gsub('aaaa', '.', function() while true do end end)",
        "table.sort({ 1, 2, 3 }, function() while true do end end)",
        "local function f() local x <close> = setmetatable({}, { __close = f }) while true do end end pcall(f)",
    ];
    for (number, code) in escapes.iter().enumerate() {
        sandbox.write(&format!("{number}.lua"), code);
    }
    let files = (0..escapes.len()).map(|number| format!("{number}.lua"));
    for file in files.chain(["Closer.lua".into(), "Sorter.lua".into()]) {
        let message = sandbox.fails(1, &format!("rule {file}"));
        assert_says(&message, "the plugin ran past its limit");
        assert_says(&message, &file);
    }
}

#[test]
fn a_plugin_may_take_a_rule_string_apart() {
    let sandbox = sandbox();
    let pattern = "^R(%d+),C(%d+),M(%d),S(%d+)%.%.(%d+),B(%d+)%.%.(%d+)";
    let states = format!("tonumber((('R5,C0,M1,S34..58,B34..45,NM'):match '{pattern}'))");
    sandbox.write(
        "a.lua",
        format!("return {{ states = {states}, by_count = function() return 0 end }}"),
    );
    assert_eq!(sandbox.record("rule a.lua")["states"], 5);
}

#[test]
fn time_covers_loading_a_plugin() {
    let record = sandbox().record("classify o! -r Slow.lua --time 0.2 --gallery page");
    assert_eq!(record["kind"], "unknown");
    assert_says(record["detail"].as_str().unwrap(), "time");
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error_and_no_abort() {
    let sandbox = sandbox();
    // Converting fits in that much, and takes long.
    for (arguments, _) in HUNGRY.iter().filter(|it| !it.0.starts_with("convert")) {
        let line = format!("ulimit -v 200000; cellarium {arguments} --memory 9G");
        let run = sandbox.shell(&line).output().unwrap();
        if !run.status.success() {
            assert_eq!(run.status.code(), Some(1), "{arguments}");
            assert_says(&String::from_utf8_lossy(&[run.stdout, run.stderr].concat()), "memory");
        }
    }
}

#[test]
#[ignore = "needs GNU time"]
fn memory_bounds_the_whole_command() {
    /// The program's 16 MB of data, and room for stacks and for the code that a small run does not touch.
    const EXTRA: u64 = 24;
    let sandbox = sandbox();
    let peak = || sandbox.read("peak").trim().parse::<u64>().unwrap() >> 10;
    // The code is three times as large in this build as in a release.
    sandbox.shell("env time -q -f %M -o peak cellarium run glider").assert().success();
    let idle = peak();
    for (arguments, allowed) in HUNGRY {
        let line = format!("env time -q -f %M -o peak cellarium {arguments} --memory {allowed}M");
        let run = sandbox.shell(&line).output().unwrap();
        if !run.status.success() {
            assert_says(&String::from_utf8_lossy(&[run.stdout, run.stderr].concat()), "--memory");
        }
        assert!(peak() <= idle + EXTRA + allowed, "{arguments} took {} MB", peak());
    }
}

#[test]
#[ignore = "needs Golly's patterns"]
fn patterns_take_turns_where_memory_is_short() {
    let counter = golly("Patterns/Life/Oscillators/p103079214841.rle");
    let counter = counter.display();
    let classify = |options: &str| {
        sandbox().succeeds(&format!("classify glider {counter} {counter} --format csv {options}"))
    };
    let rows = classify("--memory 70M --threads 2");
    assert_eq!(rows.matches(",oscillator,0,103079214841,").count(), 2, "{rows}");
    let rows = classify("--memory 12M --threads 1");
    assert_says(&rows, "xq4_153");
    assert_eq!(rows.matches("raise --memory").count(), 2, "{rows}");
}

#[test]
#[ignore = "needs Golly's patterns"]
fn a_threads_share_of_memory_does_not_change_the_answer() {
    let file = golly("Patterns/Life/Signal-Circuitry/Turing-Machine-3-state.rle");
    let classify = |options: &str| {
        sandbox().succeeds(&format!("classify {} --format csv {options}", file.display()))
    };
    for threads in [1, 16] {
        assert_says(&classify(&format!("--memory 48M --threads {threads}")), ",ash,");
    }
    // With a time limit there is no second try.
    assert_says(&classify("--memory 48M --threads 16 --time 1000"), "raise --memory");
}

#[cfg(unix)]
#[test]
fn ctrl_c_reaches_a_plugin() {
    let sandbox = sandbox();
    for plugin in ["Wide.lua", "Slow.lua"] {
        // Writing to the pipe waits until the command is past its start.
        sandbox.shell("rm -f start.rle; mkfifo start.rle").assert().success();
        let child = sandbox.spawn(&format!("run start.rle -r {plugin} -g 1000"));
        sandbox.write("start.rle", "3o!");
        signal(&child, "INT");
        let ended = child.wait_with_output().unwrap();
        assert_eq!(ended.status.code(), Some(130));
        assert_says(&String::from_utf8_lossy(&ended.stderr), "interrupted");
    }
}

#[cfg(unix)]
#[test]
fn an_ignored_ctrl_c_stays_ignored() {
    let line = "trap '' INT; mkfifo start.rle; cellarium run start.rle -g 4 --format csv &
        { kill -INT $!; echo 3o!; } > start.rle; wait $!";
    let run = sandbox().shell(line).assert().success();
    assert_says(&String::from_utf8_lossy(&run.get_output().stdout), "B3/S23,4,3,");
}

#[test]
#[ignore = "needs tmux"]
fn ctrl_c_at_a_terminal_ends_the_shells_loop() {
    let tmux = Tmux(sandbox());
    let endless = "script -e 'print(\"round\", arg[1]) while true do end'";
    let program = env!("CARGO_BIN_EXE_cellarium");
    tmux.0.write("loop.sh", format!("for i in 1 2; do '{program}' {endless} -- $i; done"));
    let script = "trap : INT; bash loop.sh; echo status $?; read line";
    tmux.run(&["new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", script]);
    tmux.type_until(&[], "round");
    tmux.type_until(&["C-c"], "status 130");
}
