//! Censuses and sweeps.

use cellarium_analysis::ignored_engine;
use cellarium_engine::Options;
use cellarium_search::census::{self, Event, MergeOptions, Merged, Search, SoupList};
use cellarium_search::sweep::{self, Sweep};
use mlua::{Function, Lua, Result, Table, Value};

use super::query::{self, Rows};
use super::setting::{self, Choice, Setting};
use super::source::{self, seed, soup_size};
use crate::call::{Call, each, path};
use crate::error::{OrFault, wrong};
use crate::script::Host;

pub(super) fn census(call: &mut Call) -> Result<Table> {
    let (lua, host, mut fields) = (call.lua, Host::of(call.lua), call.options()?);
    let (setting, engine) = (Setting::read(&mut fields)?, setting::engine(lua, &mut fields)?);
    let (seed, size) = (fields.read("seed", seed)?, fields.read("size", soup_size)?);
    let (asked, detectors) = (query::options(&mut fields)?, query::detectors(lua, &mut fields)?);
    let from = fields.value("from");
    let mut options: census::Options = fields.rest()?;
    (options.seed, options.size) = (seed.unwrap_or(options.seed), size.unwrap_or(options.size));
    let typical = detectors.typical(options.view().or_fault()?.typical()).or_fault()?;
    let mut rows = Rows::new(lua, &asked, &typical)?;

    let search = match from {
        Some(Value::Function(maker)) => {
            asked.spares(&options.output).or_fault()?;
            Search::of_list(made_soups(lua, &maker, options.soups, &setting, &engine)?, &options)
        }
        Some(input) => {
            options.from =
                Some(path(&input).map_err(|_| wrong("a path or a function for `from`", &input))?);
            asked.spares([&options.output, &options.from].into_iter().flatten()).or_fault()?;
            Search::load(&host.library, &setting.overrides(lua), &options, &engine)
        }
        None => asked.spares(&options.output).and(Search::open(&setting.fresh(lua)?, &options)),
    };
    let mut search = search.or_fault()?;
    let (ignored, doubt) = (ignored_engine("a census", engine.engine), search.doubt());
    host.library.warn_once(
        ignored.into_iter().chain(doubt.map(String::from)).chain(search.warnings()).collect(),
    );
    let (report, mut done) = (search.report(detectors, &engine), 0);
    let progress = host.console.progress(Some(search.remaining()), "soups");
    let mut collect = |event: Event| -> Result<()> {
        match event {
            Event::Soup(soup) => rows.add(report.soup(soup).or_fault()?)?,
            Event::Progress(soups) => {
                done += soups;
                progress(done);
            }
            _ => {}
        }
        Ok(())
    };
    search.run(&engine, |event| collect(event).map_err(std::io::Error::other)).or_fault()?;
    let found = report.rows(std::slice::from_ref(search.census())).or_fault()?;
    found.into_iter().try_for_each(|row| rows.add(row))?;
    rows.finish(&engine)
}

/// The soups that a function gives for the numbers from 0, until it gives nil or there are `count`.
fn made_soups(
    lua: &Lua,
    maker: &Function,
    count: u64,
    setting: &Setting,
    engine: &Options,
) -> Result<SoupList> {
    let mut list = SoupList::default();
    for number in 0..count {
        let soup: Value = maker.call(number)?;
        if soup.is_nil() {
            return Ok(list);
        }
        let document = source::read_under(lua, &soup, setting)?;
        let name = document.name.unwrap_or_else(|| format!("soup {number}"));
        list.push(&name, &document.snapshot, engine).or_fault()?;
    }
    if count == census::Options::default().soups {
        super::warn_of(
            lua,
            &[format!(
                "`from` has given {count} soups and is asked for no more; `soups` sets how many"
            )],
        );
    }
    Ok(list)
}

pub(super) fn merge(call: &mut Call) -> Result<Table> {
    let (files, mut fields) = (call.next("files", |files| each(files, path))?, call.options()?);
    let (lua, engine) = (call.lua, setting::engine(call.lua, &mut fields)?);
    let (asked, detectors) = (query::options(&mut fields)?, query::detectors(lua, &mut fields)?);
    let output = fields.read("output", path)?;
    let mut options: MergeOptions = fields.rest()?;
    options.output = output;
    asked.spares(files.iter().chain(&options.output)).or_fault()?;
    let typical = detectors.typical(options.view().or_fault()?.typical()).or_fault()?;
    let mut rows = Rows::new(lua, &asked, &typical)?;

    let merged =
        Merged::open(&Host::of(lua).library, &files, &options, detectors, &engine).or_fault()?;
    super::warn_of(lua, &merged.warnings);
    merged
        .report
        .rows(&merged.censuses)
        .or_fault()?
        .into_iter()
        .try_for_each(|row| rows.add(row))?;
    rows.finish(&engine)
}

pub(super) fn sweep(call: &mut Call) -> Result<Table> {
    let (lua, host) = (call.lua, Host::of(call.lua));
    let (rules, mut fields) = call.subject_and_options("rules")?;
    let engine = setting::engine(lua, &mut fields)?;
    let (seed, size) = (fields.read("seed", seed)?, fields.read("size", soup_size)?);
    let start = fields.read("pattern", |pattern| Ok(source::read(lua, pattern)?.snapshot))?;
    let (asked, detectors) = (query::options(&mut fields)?, query::detectors(lua, &mut fields)?);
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
    let mut rows = Rows::new(lua, &asked, &detectors.typical(sweep.typical()).or_fault()?)?;
    let (progress, mut done) = (host.console.progress(Some(sweep.rules()), "rules"), 0);
    let collect = |record, start| {
        done += 1;
        progress(done);
        Ok(rows.add(sweep.row(record, start, &detectors, &engine)?)?)
    };
    sweep.run::<Box<dyn std::error::Error>>(&engine, collect).or_fault()?;
    rows.finish(&engine)
}
