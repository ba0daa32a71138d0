//! Censuses and sweeps.

use cellarium_analysis::ignored_engine;
use cellarium_search::census::{self, Event, Search};
use cellarium_search::query::Row;
use cellarium_search::sweep::{self, Sweep};
use mlua::{Result, Table, Value};

use super::query::row;
use super::setting::{self, Choice, Setting};
use super::source::{self, seed, soup_size};
use crate::call::{Call, each, path};
use crate::data::to_lua;
use crate::error::OrFault;
use crate::script::Host;

pub(super) fn census(call: &mut Call) -> Result<Table> {
    let (lua, mut fields) = (call.lua, call.options()?);
    let (setting, engine) = (Setting::read(&mut fields)?, setting::engine(lua, &mut fields)?);
    let (seed, size) = (fields.read("seed", seed)?, fields.read("size", soup_size)?);
    let mut options: census::Options = fields.rest()?;
    (options.seed, options.size) = (seed.unwrap_or(options.seed), size.unwrap_or(options.size));

    let mut search = Search::open(&setting.fresh(lua)?, &options).or_fault()?;
    let (ignored, doubt) = (ignored_engine("a census", engine.engine), search.doubt());
    Host::of(lua).library.warn_once(
        ignored.into_iter().chain(doubt.map(String::from)).chain(search.warnings()).collect(),
    );
    let (rows, mut done) = (lua.create_table()?, 0);
    let progress = Host::of(lua).console.progress(Some(search.remaining()), "soups");
    let mut collect = |event: Event| -> Result<()> {
        match event {
            Event::Soup(soup) => rows.raw_push(to_lua(lua, soup)?)?,
            Event::Progress(soups) => {
                done += soups;
                progress(done);
            }
            _ => {}
        }
        Ok(())
    };
    search.run(&engine, |event| collect(event).map_err(std::io::Error::other)).or_fault()?;
    for record in search.census().records().iter().filter(|_| !options.per_soup) {
        rows.raw_push(row(lua, &Row::new(record, Some(search.example(record))))?)?;
    }
    Ok(rows)
}

pub(super) fn merge(call: &mut Call) -> Result<Value> {
    let (files, mut options) = (call.next("files", |files| each(files, path))?, call.options()?);
    let output = options.read("output", path)?;
    options.finish()?;
    let (merged, warnings) = census::merge(&files, output.as_deref()).or_fault()?;
    super::warn_of(call.lua, &warnings);
    to_lua(call.lua, &merged.records())
}

pub(super) fn sweep(call: &mut Call) -> Result<Table> {
    let (lua, host) = (call.lua, Host::of(call.lua));
    let (rules, mut fields) = call.subject_and_options("rules")?;
    let engine = setting::engine(lua, &mut fields)?;
    let (seed, size) = (fields.read("seed", seed)?, fields.read("size", soup_size)?);
    let start = fields.read("pattern", |pattern| Ok(source::read(lua, pattern)?.snapshot))?;
    let mut options: sweep::Options = fields.rest()?;
    (options.seed, options.size) = (seed.unwrap_or(options.seed), size);
    (options.start, options.topology) = (start, options.topology.or(host.topology.clone()));
    let rules = rules.map(|rules| each(&rules, Choice::read)).transpose()?.unwrap_or_default();
    for rule in rules {
        match rule {
            Choice::Text(text) => options.rules.push(text),
            Choice::Ready(ready) => {
                let setting = Setting { rule: None, topology: options.topology.clone() };
                options.automata.push(setting.automaton(lua, &ready)?);
            }
        }
    }

    let sweep = Sweep::new(&host.library, &options).or_fault()?;
    host.library.warn_once(sweep.ignores(engine.engine).into_iter().collect());
    let (rows, progress) =
        (lua.create_table()?, host.console.progress(Some(sweep.rules()), "rules"));
    let collect = |record, start| {
        progress(rows.raw_len() as u64 + 1);
        Ok(rows.raw_push(row(lua, &Row::new(record, Some(start)))?)?)
    };
    sweep.run::<Box<dyn std::error::Error>>(&engine, collect).or_fault()?;
    Ok(rows)
}
