//! What this crate's own Lua needs besides the module.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Instant;

use cellarium_core::Automaton;
use cellarium_io::output::{Output, create_folder};
use mlua::{Function, IntoLua, LuaString, Result, Table, Value};

use super::pattern::Pattern;
use super::setting::Choice;
use super::{output, own_chunk};
use crate::call::{Call, Natives, path};
use crate::error::{OrFault, fault, message_of, unknown, wrong};
use crate::script::{self, Host};

/// The files that make up `golly()`. While it loads, each uses only those before it.
const GOLLY: &[&str] = &[
    include_str!("../golly/values.lua"),
    include_str!("../golly/cells.lua"),
    include_str!("../golly/grid.lua"),
    include_str!("../golly/layers.lua"),
    include_str!("../golly/rules.lua"),
    include_str!("../golly/stepping.lua"),
    include_str!("../golly/editing.lua"),
    include_str!("../golly/selection.lua"),
    include_str!("../golly/clipboard.lua"),
    include_str!("../golly/files.lua"),
    include_str!("../golly/settings.lua"),
    include_str!("../golly/colors.lua"),
    include_str!("../golly/dialogs.lua"),
];

/// When `seconds` was first called.
static START: LazyLock<Instant> = LazyLock::new(Instant::now);

pub(super) fn add_functions(natives: Natives) -> Result<()> {
    natives.add("print", output::print)?;
    natives.add("warn", output::warn)?;
    natives.add("progress", output::progress)?;
    natives.add("explain", explain)?;
    natives.add::<()>("fail", |call| Err(fault(call.get::<String>("message")?)))?;
    natives.add("unknown", refuse_unknown)?;
    natives.add::<()>("exit", |call| Err(script::exit(call.lua, call.get("status")?)))?;
    natives.add("golly_parts", golly_parts)?;
    natives.add("entries", entries)?;
    natives.add("absolute", absolute)?;
    natives.add("create_folder", |call| create_folder(call.next("folder", path)?).or_fault())?;
    natives.add("save_packed", save_packed)?;
    natives.add("script_code", script_code)?;
    natives.add("grid_size", grid_size)?;
    natives.add("rule_colors", rule_colors)?;
    natives.add("with_notes", with_notes)?;
    natives.add("seconds", |_| Ok(START.elapsed().as_secs_f64()))
}

/// What `pcall` gives for an error. Those of native functions become strings like Lua's own.
fn explain(call: &mut Call) -> Result<Value> {
    script::reason_to_stop(call.lua).or_fault()?;
    match call.value() {
        Value::Error(error) => message_of(&error).into_lua(call.lua),
        other => Ok(other),
    }
}

fn refuse_unknown(call: &mut Call) -> Result<()> {
    let (noun, name) = (call.get::<String>("noun")?, call.value().to_string()?);
    Err(unknown(&noun, &name, &call.get::<Vec<String>>("known")?))
}

fn golly_parts(call: &mut Call) -> Result<Vec<Function>> {
    GOLLY.iter().map(|code| own_chunk(call.lua, code)).collect()
}

/// The names of a folder's files, and then of its folders, which end in a separator; nil if it
/// is no folder.
fn entries(call: &mut Call) -> Result<Option<Vec<String>>> {
    let folder = call.next("folder", path)?;
    if !folder.is_dir() {
        return Ok(None);
    }
    let unreadable = |error| fault(format!("cannot read {}: {error}", folder.display()));
    let mut entries = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let end = if entry.path().is_dir() { std::path::MAIN_SEPARATOR_STR } else { "" };
        entries.push((end, entry.file_name().to_string_lossy().into_owned()));
    }
    entries.sort();
    Ok(Some(entries.into_iter().map(|(end, name)| name + end).collect()))
}

/// The absolute path for one that starts from a folder.
fn absolute(call: &mut Call) -> Result<PathBuf> {
    std::path::absolute(call.next("folder", path)?.join(call.next("path", path)?)).or_fault()
}

/// Like a pattern's `save`, but gzipped or not whatever the file's name.
fn save_packed(call: &mut Call) -> Result<()> {
    let (pattern, path) = (call.this::<Pattern>()?, call.next("path", path)?);
    let (format, is_packed) = (call.get("format")?, call.get("is_packed")?);
    Host::of(call.lua).library.check_replaceable(&path).or_fault()?;
    let warnings = pattern.0.save_packed(format, is_packed, Output::create(&path).or_fault()?);
    super::warn_of(call.lua, &warnings.or_fault()?);
    Ok(())
}

/// The code in a script's file.
fn script_code(call: &mut Call) -> Result<LuaString> {
    let code = script::read(&call.next("path", path)?).or_fault()?;
    call.lua.create_string(script::without_preamble(code.as_bytes()))
}

/// The rule and grid of a rule, a pattern or a world.
fn automaton(value: &Value) -> Result<Automaton> {
    match Choice::read(value)? {
        Choice::Ready(automaton) => Ok(automaton),
        Choice::Text(_) => Err(wrong("a rule, a pattern or a world", value)),
    }
}

/// The width and height of a grid, with 0 for infinite. It is quick enough to ask for every cell.
fn grid_size(call: &mut Call) -> Result<(u32, u32)> {
    let size = call.next("rule", automaton)?.topology().size();
    Ok((size.width.unwrap_or(0), size.height.unwrap_or(0)))
}

/// The colors that a rule asks for, by state.
fn rule_colors(call: &mut Call) -> Result<Table> {
    call.lua.create_table_from(call.next("rule", automaton)?.rule().definition().colors.clone())
}

/// A pattern with the name and comments of another.
fn with_notes(call: &mut Call) -> Result<Pattern> {
    let snapshot = call.this::<Pattern>()?.0.snapshot.clone();
    let mut noted = call.this::<Pattern>()?.clone();
    noted.0.snapshot = snapshot;
    Ok(noted)
}
