//! `cellarium census`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use cellarium_analysis::ignored_engine;
use cellarium_render::Gallery;
use cellarium_search::census::{self, Census, Event, Record, Search};
use clap::ValueHint;

use crate::arguments::{EngineArgs, FormatArgs, RuleArgs};
use crate::failure::Outcome;
use crate::{progress, saving, signals, terminal};

const EXAMPLES: &str = "\
Examples:
  cellarium census --soups 100000
  cellarium census -r B36/S23 --symmetry D8_1 --gallery highlife/
  cellarium census --soups 1e9 --seed mine --shard 3/100 -o part-3.json
  cellarium render soup:16x16:mine42 -o soup.gif    # soup 42 of seed `mine`";

/// Run random soups and count the objects that they leave
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    rule: RuleArgs,
    #[command(flatten)]
    options: census::Options,
    /// Write a web page with a picture of each object
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    gallery: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args) -> Outcome {
    signals::files_are_due(args.options.output.is_some() || args.gallery.is_some());
    let (automaton, engine) = (args.rule.automaton()?, args.engine.options());
    let mut search = Search::open(&automaton, &args.options)?;
    ignored_engine("a census", engine.engine).into_iter().for_each(terminal::warn);
    search.doubt().into_iter().for_each(terminal::warn);
    search.warnings().into_iter().for_each(terminal::warn);
    let title = format!("Census of {automaton}");
    let gallery =
        args.gallery.as_ref().map(|to| Gallery::create(to, &title, &engine)).transpose()?;
    let earlier = search.census().soups_done();
    if let Some(path) = args.options.output.as_ref().filter(|_| earlier > 0) {
        let left = search.remaining();
        terminal::note(format!("{} has {earlier} soups; {left} are left", path.display()));
    }

    let finishing = signals::finish_first();
    let progress = progress::count(Some(search.remaining()), "soups");
    let mut soups = args.format.records().columns(["soup", "objects"]);
    let outcome = search.run(&engine, |event| {
        match event {
            Event::Progress(count) => progress.inc(count),
            Event::Soup(record) => soups.write(record)?,
            Event::Find { apgcode, soup } if io::stderr().is_terminal() => {
                terminal::note(format!("found {apgcode} in {soup}"));
            }
            _ => {}
        }
        Ok(())
    });
    drop((progress, finishing));

    // An interrupted search has still found something.
    if outcome.is_ok() || engine.cancel.check().is_err() {
        let _finishing = signals::finish_first();
        if args.options.per_soup {
            soups.finish()?;
        } else {
            print_totals(search.census(), &args.format)?;
        }
        if let (Err(_), Some(path)) = (&outcome, &args.options.output) {
            let path = path.display();
            terminal::note(format!("saved {path}; the same command goes on from there"));
        }
    }
    outcome?;
    let Some(mut gallery) = gallery else { return Ok(()) };
    for record in search.census().records() {
        let name = record.name.unwrap_or(record.apgcode);
        gallery.add(name, Some(&search.example(&record)), &record)?;
    }
    saving::publish(gallery)
}

/// Prints a record for each object, and a closing line.
pub fn print_totals(census: &Census, format: &FormatArgs) -> Outcome {
    let mut records = format.records().columns(Record::KEYS);
    census.records().iter().try_for_each(|record| records.write(record))?;
    records.finish()?;
    let (soups, rule, unresolved) = (census.soups_done(), census.rule(), census.unresolved());
    let noun = if soups == 1 { "soup" } else { "soups" };
    let tally = format!("{soups} {noun} of {rule}, {unresolved} unresolved");
    terminal::note(format!("{tally}; as a pattern, soup 0 is {}", census.soup(0)?));
    Ok(())
}
