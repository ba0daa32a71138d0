//! What this crate's own Lua needs besides the module.

use std::sync::LazyLock;
use std::time::Instant;

use mlua::{Lua, Result, Table, Value};

use super::{output, own_chunk};
use crate::call::{self, Call, Native, Returns, path};
use crate::error::{OrFault, Report, fault, unknown};
use crate::script;

/// The files that make up `golly()`. Each uses those before it.
const GOLLY: [&str; 5] = [
    include_str!("../golly/cells.lua"),
    include_str!("../golly/universe.lua"),
    include_str!("../golly/editing.lua"),
    include_str!("../golly/files.lua"),
    include_str!("../golly/display.lua"),
];

const FUNCTIONS: &[Native] = &[
    ("print", output::print),
    ("warn", output::warn),
    ("progress", output::progress),
    ("explain", explain),
    ("fail", |call| Err(fault(call.get::<String>("message")?))),
    ("unknown", refuse_unknown),
    ("exit", |call| Err(script::exit(call.lua, call.get("status")?))),
    ("golly_parts", golly_parts),
    ("entries", entries),
    ("seconds", seconds),
];

pub(super) fn library(lua: &Lua) -> Result<Table> {
    let library = call::library(lua, FUNCTIONS)?;
    library.set("system", std::env::consts::OS)?;
    Ok(library)
}

/// What `pcall` gives for an error. Those of native functions become strings like Lua's own.
fn explain(call: &mut Call) -> Returns {
    script::reason_to_stop(call.lua).or_fault()?;
    match call.value() {
        Value::Error(error) => call.give(Report::of(&error).message),
        other => call.give(other),
    }
}

fn refuse_unknown(call: &mut Call) -> Returns {
    let (noun, name) = (call.get::<String>("noun")?, call.value().to_string()?);
    Err(unknown(&noun, &name, &call.get::<Vec<String>>("known")?))
}

fn golly_parts(call: &mut Call) -> Returns {
    call.give(GOLLY.iter().map(|code| own_chunk(call.lua, code)).collect::<Result<Vec<_>>>()?)
}

/// The names of a folder's files, and then of its folders, which end in a separator.
fn entries(call: &mut Call) -> Returns {
    let folder = call.next("folder", path)?;
    let unreadable = |error| fault(format!("cannot read {}: {error}", folder.display()));
    let mut entries = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let end = if entry.path().is_dir() { std::path::MAIN_SEPARATOR_STR } else { "" };
        entries.push((end, entry.file_name().to_string_lossy().into_owned()));
    }
    entries.sort();
    call.give(entries.into_iter().map(|(end, name)| name + end).collect::<Vec<_>>())
}

/// The time since this was first called.
fn seconds(call: &mut Call) -> Returns {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    call.give(START.elapsed().as_secs_f64())
}
