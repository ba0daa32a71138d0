//! Ways to be silently wrong, to lose work or to pass a limit. The inputs are in `data/faults`.

mod cells;
mod limits;
mod lost_work;
mod reading;
mod rules;
mod writing;

use std::path::Path;

use serde_json::Value;

use crate::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    Sandbox::copy_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/faults"))
}

/// The cells that `run` ends with, as RLE.
#[track_caller]
fn cells(sandbox: &Sandbox, arguments: &str) -> String {
    let file = sandbox.succeeds(&format!("run {arguments} -o -"));
    file.lines().skip_while(|line| !line.starts_with("x =")).skip(1).collect()
}

/// The values of one key.
fn column(records: &[Value], key: &str) -> Value {
    records.iter().map(|record| record[key].clone()).collect()
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in {text:?}");
}

#[test]
fn lua_means_what_was_written() {
    crate::script::passes(include_str!("faults/meaning.lua"));
}
