//! Hunts through rule space.

use cellarium_search::hunt::{self, Ending, Event, Hunt};
use cellarium_search::query::Row;
use mlua::{Result, Table, Value};

use super::query::{self, row};
use super::setting::{self, Setting};
use super::source::{self, seed, soup_size};
use crate::call::{Call, path};
use crate::error::OrFault;
use crate::plugin;
use crate::script::Host;

/// The steps of the progress bar.
const STEPS: u64 = 1000;

/// The finds, and whether the search is complete.
pub(super) fn hunt(call: &mut Call) -> Result<(Table, bool)> {
    let (lua, host) = (call.lua, Host::of(call.lua));
    let (pattern, mut fields) = (call.value(), call.options()?);
    let (setting, engine) = (Setting::read(&mut fields)?, setting::engine(lua, &mut fields)?);
    let start = source::read_under(lua, &pattern, &setting)?.snapshot;
    let (seed, size) = (fields.read("seed", seed)?, fields.read("box", soup_size)?);
    let target = fields.read("target", |target| match target {
        Value::String(text) => Ok((Some(text.to_string_lossy()), None)),
        _ => Ok((None, Some(source::read(lua, target)?.snapshot))),
    })?;
    let [known, output, checkpoint] =
        ["known", "output", "checkpoint"].map(|key| fields.read(key, path));
    let asked = query::options(&mut fields)?;
    let mut options: hunt::Options = fields.rest()?;
    (options.seed, options.box_size) = (seed.unwrap_or(options.seed), size);
    (options.target, options.loaded_target) = target.unwrap_or_default();
    (options.known, options.output, options.checkpoint) = (known?, output?, checkpoint?);

    let hunt = Hunt::open(&host.library, &start, &options, &asked, plugin::condition).or_fault()?;
    host.library.warn_once(hunt::ignored_engine(engine.engine).into_iter().collect());
    let (rows, progress) = (lua.create_table()?, host.console.progress(Some(STEPS), "thousandths"));
    let collect = |event: Event| -> Result<()> {
        match event {
            Event::Find(record) => {
                rows.raw_push(row(lua, &Row::new(record, Some(record.snapshot().or_fault()?)))?)?;
            }
            Event::Progress { share, .. } => progress((share * STEPS as f64) as u64),
            _ => {}
        }
        Ok(())
    };
    let summary =
        hunt.run(&engine, |event| collect(event).map_err(std::io::Error::other)).or_fault()?;
    engine.cancel.check().or_fault()?;
    super::warn_of(lua, &summary.warnings);
    Ok((rows, summary.ending == Ending::Exhausted && summary.given_up == 0))
}
