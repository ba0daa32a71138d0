//! Classifying.

use cellarium_analysis::classify::{self, Classification};
use cellarium_core::Canceled;
use cellarium_search::batch::{Batch, Event};
use cellarium_search::query::Row;
use mlua::{Lua, Result, Table};

use super::pattern::Pattern;
use super::query::{self, Rows};
use super::setting::{self, Setting};
use super::source;
use crate::call::{Call, each, path};
use crate::error::OrFault;
use crate::fields::{Fields, deserialize};
use crate::script::Host;

/// Reads the options that `classify` and `classify_all` share.
fn batch(lua: &Lua, mut options: Fields) -> Result<Batch> {
    let mut batch = Batch::default();
    batch.library = Host::of(lua).library.clone();
    batch.engine = setting::engine(lua, &mut options)?;
    batch.detectors = query::detectors(lua, &mut options)?;
    batch.options = options.rest()?;
    batch.check().or_fault()?;
    batch.library.warn_once(batch.options.ignores(batch.engine.engine).into_iter().collect());
    Ok(batch)
}

pub(super) fn classify(call: &mut Call) -> Result<Table> {
    let (given, mut options) = (call.value(), call.options()?);
    let setting = Setting::read(&mut options)?;
    let Batch { options, mut engine, detectors, .. } = batch(call.lua, options)?;
    engine.cancel = options.deadline(&engine.cancel).or_fault()?;
    let is_late = || engine.cancel.check() == Err(Canceled::OutOfTime);
    let (mut found, name) =
        (<Row>::default(), given.as_string().map(|name| name.to_string_lossy()));
    let document = match engine.cancel.govern(|| source::read_under(call.lua, &given, &setting)) {
        Err(_) if is_late() => {
            found.record = Classification::unloaded(name.unwrap_or_default());
            return query::row(call.lua, &found);
        }
        document => document?,
    };

    found.record = classify::classify(&document.snapshot, &options, &engine).or_fault()?;
    found.record.name = name.or(document.name.clone());
    (found.own_name, found.comments) = (document.name, document.comments);
    let detect = || detectors.detect(&mut found.record, &document.snapshot, &engine);
    found.detected = engine.cancel.govern(detect).or_fault()?;
    found.pattern = Some(document.snapshot);
    query::row(call.lua, &found)
}

pub(super) fn classify_all(call: &mut Call) -> Result<Table> {
    let (lua, host) = (call.lua, Host::of(call.lua));
    let inputs = call.next("inputs", |inputs| each(inputs, |input| Ok(path(input)?.into())))?;
    let mut options = call.options()?;
    let overrides = Setting::read(&mut options)?.overrides(lua);
    let only = options.read("only", |kinds| each(kinds, deserialize))?.unwrap_or_default();
    let unique = options.get("unique")?.unwrap_or(false);
    let asked = query::options(&mut options)?;
    asked.spares(&inputs).or_fault()?;
    let mut batch = batch(lua, options)?;
    (batch.overrides, batch.only, batch.unique) = (overrides, only, unique);

    let (mut rows, mut done) = (Rows::new(lua, &asked, &batch.typical())?, 0);
    let progress = host.console.progress(Some(cellarium_io::inputs::count_files(&inputs)), "files");
    let collect = |event| {
        match event {
            Event::Row(found) => rows.add(*found)?,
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
    rows.finish(&batch.engine)
}

/// The canonical code of a pattern that repeats from the start; nil for any other.
pub(super) fn apgcode(this: &Pattern, call: &mut Call) -> Result<Option<String>> {
    let mut options = classify::Options::default();
    options.statistics = false;
    let found =
        classify::classify(&this.0.snapshot, &options, &Host::of(call.lua).engine).or_fault()?;
    Ok(found.apgcode.filter(|_| found.onset == Some(0)))
}
