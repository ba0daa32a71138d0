//! Classifying.

use std::sync::Arc;

use cellarium_analysis::classify::{self, Classification};
use cellarium_core::Canceled;
use cellarium_io::Document;
use cellarium_search::batch::{self, Batch, Event, Row};
use mlua::{Lua, Result, Table};
use serde::Serialize;

use super::pattern::Pattern;
use super::setting::{self, Setting};
use super::source;
use crate::call::{Call, each, path, table};
use crate::data::{from_json, to_lua};
use crate::error::OrFault;
use crate::fields::{Fields, deserialize};
use crate::plugin::Detector;
use crate::script::Host;

/// A record as a table. `row.pattern` works through the metatable, so it is not listed or printed.
pub(super) fn row(
    lua: &Lua,
    record: &impl Serialize,
    pattern: Option<impl Into<Document>>,
) -> Result<Table> {
    let row = table(&to_lua(lua, record)?)?;
    if let Some((metatable, pattern)) = row.metatable().zip(pattern) {
        metatable.set("__index", lua.create_table_from([("pattern", Pattern(pattern.into()))])?)?;
    }
    Ok(row)
}

/// The record of a classified pattern. A detector's big integers come as text, and are restored.
fn classified(lua: &Lua, found: &Row) -> Result<Table> {
    let document = found.pattern.clone().map(|cells| {
        let mut document = Document::from(cells);
        (document.name, document.comments) = (found.own_name.clone(), found.comments.clone());
        document
    });
    let row = row(lua, found, document)?;
    for (key, value) in &found.detected {
        row.raw_set(key.as_str(), from_json(lua, value.clone(), true)?)?;
    }
    Ok(row)
}

/// Reads the options that `classify` and `classify_all` share.
fn batch(lua: &Lua, mut options: Fields) -> Result<Batch> {
    let mut batch = Batch::default();
    batch.library = Host::of(lua).library.clone();
    batch.engine = setting::engine(lua, &mut options)?;
    let names = options.read("detector", |names| each(names, deserialize::<String>))?;
    for name in names.unwrap_or_default() {
        batch.detectors.push(Arc::new(Detector::load(&batch.library, &name).or_fault()?));
    }
    batch.options = options.rest()?;
    batch.keys().or_fault()?;
    batch.library.warn_once(batch.options.ignores(batch.engine.engine).into_iter().collect());
    Ok(batch)
}

pub(super) fn classify(call: &mut Call) -> Result<Table> {
    let (given, mut options) = (call.value(), call.options()?);
    let setting = Setting::read(&mut options)?;
    let Batch { options, mut engine, detectors, .. } = batch(call.lua, options)?;
    engine.cancel = options.deadline(&engine.cancel).or_fault()?;
    let is_late = || engine.cancel.check() == Err(Canceled::OutOfTime);
    let (mut found, name) = (Row::default(), given.as_string().map(|name| name.to_string_lossy()));
    let document = match engine.cancel.govern(|| source::read_under(call.lua, &given, &setting)) {
        Err(_) if is_late() => {
            found.record = Classification::unloaded(name.unwrap_or_default());
            return classified(call.lua, &found);
        }
        document => document?,
    };

    found.record = classify::classify(&document.snapshot, &options, &engine).or_fault()?;
    found.record.name = name.or(document.name.clone());
    (found.own_name, found.comments) = (document.name, document.comments);
    let detect = || batch::detect(&detectors, &mut found.record, &document.snapshot, &engine);
    found.detected = engine.cancel.govern(detect).or_fault()?;
    found.pattern = Some(document.snapshot);
    classified(call.lua, &found)
}

pub(super) fn classify_all(call: &mut Call) -> Result<Table> {
    let (lua, host) = (call.lua, Host::of(call.lua));
    let inputs = call.next("inputs", |inputs| each(inputs, |input| Ok(path(input)?.into())))?;
    let mut options = call.options()?;
    let overrides = Setting::read(&mut options)?.overrides(lua);
    let only = options.read("only", |kinds| each(kinds, deserialize))?.unwrap_or_default();
    let unique = options.get("unique")?.unwrap_or(false);
    let mut batch = batch(lua, options)?;
    (batch.overrides, batch.only, batch.unique) = (overrides, only, unique);

    let (rows, mut done) = (lua.create_table()?, 0);
    let progress = host.console.progress(Some(cellarium_io::inputs::count_files(&inputs)), "files");
    let collect = |event| {
        match event {
            Event::Row(found) => rows.raw_push(classified(lua, &found)?)?,
            Event::Warning(warning) => host.console.warn(&warning),
            Event::FileDone => {
                done += 1;
                progress(done);
            }
            _ => {}
        }
        Ok(())
    };
    batch.run::<Box<dyn std::error::Error>>(&inputs, collect).or_fault()?;
    Ok(rows)
}

/// The canonical code of a pattern that repeats from the start; nil for any other.
pub(super) fn apgcode(this: &Pattern, call: &mut Call) -> Result<Option<String>> {
    let mut options = classify::Options::default();
    options.statistics = false;
    let found =
        classify::classify(&this.0.snapshot, &options, &Host::of(call.lua).engine).or_fault()?;
    Ok(found.apgcode.filter(|_| found.onset == Some(0)))
}
