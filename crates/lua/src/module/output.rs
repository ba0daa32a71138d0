//! Printing, records as text, CSV and JSON, and progress.

use std::io::{self, Write};
use std::path::Path;

use cellarium_io::output::Output;
use cellarium_io::records::{Format, Records, write_one};
use cellarium_notation::names::suggest;
use mlua::{AnyUserData, Function, Lua, LuaString, ObjectLike, Result, Value};
use serde_json::Value as Json;

use crate::call::{Call, path};
use crate::data::{Record, to_json, to_lua};
use crate::error::{OrFault, fault, unknown, wrong};
use crate::script::{Console, Host};
use crate::shipped::Builtins;

/// Writes out what `io.write` holds back, so that it stays in order with other output.
pub(super) fn flush(lua: &Lua) -> Result<()> {
    let stdout: AnyUserData = lua.named_registry_value("stdout")?;
    match stdout.call_method::<(Value, Option<String>)>("flush", ()) {
        Ok((Value::Nil, Some(cause))) => Err(fault(format!("cannot write to stdout: {cause}"))),
        _ => Ok(()),
    }
}

pub(super) fn print(call: &mut Call) -> Result<()> {
    let tostring: Function = call.lua.named_registry_value("tostring")?;
    let mut line = Vec::new();
    for value in &call.arguments {
        line.extend(tostring.call::<LuaString>(value)?.as_bytes().iter().chain(b"\t"));
    }
    line.pop();
    line.push(b'\n');
    flush(call.lua)?;
    Host::of(call.lua).console.print(&line).or_fault()
}

pub(super) fn warn(call: &mut Call) -> Result<()> {
    Host::of(call.lua).console.warn(&call.get::<String>("message")?);
    Ok(())
}

/// Starts a bar, and gives a function that takes the number done, or nil to end it.
pub(super) fn progress(call: &mut Call) -> Result<Function> {
    let (total, things): (u64, String) = (call.get("items")?, call.get("things")?);
    let mut bar = Some(Host::of(call.lua).console.progress(Some(total), &things));
    call.lua.create_function_mut(move |_, done: Option<u64>| {
        match done.zip(bar.as_ref()) {
            Some((done, show)) => show(done),
            None => bar = None,
        }
        Ok(())
    })
}

struct Printed<'a>(&'a dyn Console);

impl Write for Printed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.print(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn write(call: &mut Call) -> Result<()> {
    let (records, mut options) = (call.value(), call.options()?);
    let file = options.read("output", path)?.filter(|file| file != Path::new("-"));
    let format = options.get("format")?.unwrap_or_else(|| format_of(file.as_deref()));
    let columns = options.get("columns")?;
    options.finish()?;
    let Some(file) = file else {
        flush(call.lua)?;
        return write_records(&records, format, columns, Printed(&*Host::of(call.lua).console));
    };
    let mut output = Output::create(&file).or_fault()?;
    write_records(&records, format, columns, &mut output)?;
    output.commit().or_fault()
}

fn format_of(file: Option<&Path>) -> Format {
    match file.and_then(Path::extension).map(|end| end.to_ascii_lowercase()) {
        Some(end) if end == "csv" => Format::Csv,
        Some(end) if end == "json" || end == "jsonl" => Format::Json,
        _ => Format::Text,
    }
}

pub(super) fn record(value: &Value) -> Result<Record> {
    match to_json(value)? {
        Json::Object(record) => Ok(record),
        _ => Err(wrong("a record with named keys", value)),
    }
}

fn write_records(
    records: &Value,
    format: Format,
    mut columns: Option<Vec<String>>,
    out: impl Write,
) -> Result<()> {
    let rows: Box<dyn Iterator<Item = Result<Record>>> = match records {
        Value::Table(list) if list.raw_len() > 0 || list.is_empty() => {
            let rows = list.sequence_values().map(|row| record(&row?));
            let rows = rows.collect::<Result<Vec<Record>>>()?;
            columns = columns_of(&rows, columns)?;
            Box::new(rows.into_iter().map(Ok))
        }
        Value::Table(_) if columns.is_none() => {
            return write_one(format, out, &record(records)?).or_fault();
        }
        Value::Table(_) => Box::new([record(records)].into_iter()),
        Value::Function(next) => {
            let rows = std::iter::from_fn(|| next.call::<Option<Value>>(()).transpose());
            Box::new(rows.map(|row| record(&row?)))
        }
        _ => return Err(wrong("a record, a list of them, or a function that gives them", records)),
    };
    let mut table = Records::new(format, out);
    if let Some(columns) = &columns {
        table = table.columns(columns);
    }
    for row in rows {
        let mut row = row?;
        if let Some(columns) = &columns {
            let take = |key: &String| (key.clone(), row.remove(key).unwrap_or_default());
            row = columns.iter().map(take).collect();
        }
        table.write(&row).or_fault()?;
    }
    table.finish().map(drop).or_fault()
}

/// The columns that were `chosen`, or else every key. A chosen column that no row has may just be
/// nil throughout, so it counts as a misspelling only if it resembles a key that was not chosen.
fn columns_of(rows: &[Record], chosen: Option<Vec<String>>) -> Result<Option<Vec<String>>> {
    let keys: Record =
        rows.iter().flat_map(Record::keys).map(|k| (k.clone(), Json::Null)).collect();
    let Some(chosen) = chosen else {
        return Ok((!keys.is_empty()).then(|| keys.keys().cloned().collect()));
    };
    let left_out: Vec<&str> = keys.keys().filter(|k| !chosen.contains(k)).map(|k| &**k).collect();
    let is_near = |column: &&String| suggest(column, left_out.iter().copied()).is_some();
    match chosen.iter().filter(|column| !keys.contains_key(*column)).find(is_near) {
        Some(column) => Err(unknown("column", column, &left_out)),
        None => Ok(Some(chosen)),
    }
}

pub(super) fn list(call: &mut Call) -> Result<Value> {
    to_lua(call.lua, &call.get::<Builtins>("what")?.list(&Host::of(call.lua).library))
}
