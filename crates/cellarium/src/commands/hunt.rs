//! `cellarium hunt`

use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cellarium_io::records::Records;
use cellarium_render::Gallery;
use cellarium_search::hunt::{self, Ending, Event, Hunt, Record};
use cellarium_search::query;
use clap::ValueHint;

use crate::arguments::{EngineArgs, FormatArgs, PATTERN_HELP, RuleArgs};
use crate::failure::{Failure, Outcome};
use crate::terminal::{self, Stdout};
use crate::{progress, saving, signals};

const EXAMPLES: &str = "\
Examples:
  cellarium hunt 'obo!' --box 5x5
  cellarium hunt 'o$b2o!' --box 8x8 --time 60 --smallest -o ships.sss
  cellarium hunt glider --box 7x7 --keep 2 --limit 20 --where 'period > 10'
  cellarium hunt 'o$b2o!' --box 6x6 -r B2/S34H --totalistic
  cellarium hunt '3o!' --box 4x4 --target block";

/// Records are held back for no longer than this.
const DELAY: Duration = Duration::from_secs(1);

/// The steps of the progress bar.
const STEPS: u64 = 1_000_000;

/// Find the rules in which a pattern is a spaceship or an oscillator
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    #[arg(help = PATTERN_HELP)]
    pattern: OsString,
    #[command(flatten)]
    rule: RuleArgs,
    #[command(flatten)]
    options: hunt::Options,
    /// Write a web page with a picture of each find
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    gallery: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    query: query::Options,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args) -> Outcome {
    let Args { options, query, .. } = &args;
    let files = [&options.output, &options.checkpoint, &query.stamp, &args.gallery];
    signals::files_are_due(files.iter().any(|file| file.is_some()));
    let (start, engine) = (args.rule.load(&args.pattern)?.snapshot, args.engine.options());
    let hunt = Hunt::open(&args.rule.library(), &start, options, query, cellarium_lua::condition)?;
    hunt::ignored_engine(engine.engine).into_iter().for_each(terminal::warn);
    let create = |folder| Gallery::create(folder, "Rule hunt", &engine);
    let mut gallery = args.gallery.as_ref().map(create).transpose()?;
    if let Some(path) = options.checkpoint.as_ref().filter(|_| hunt.resumes()) {
        terminal::note(format!("going on from {}", path.display()));
    }

    let finishing = signals::finish_first();
    let mut records =
        Records::new(args.format.format, BufWriter::new(Stdout)).columns(Record::KEYS);
    let (progress, began, mut shown) = (progress::share(STEPS), Instant::now(), 0);
    let summary = hunt.run(&engine, |event| {
        match event {
            Event::Find(record) => {
                records.write(record)?;
                if let Some(gallery) = gallery.as_mut().filter(|_| engine.cancel.check().is_ok()) {
                    let pattern = record.snapshot().map_err(io::Error::other)?;
                    gallery
                        .add(&record.to_string(), Some(&pattern), record)
                        .map_err(io::Error::other)?;
                }
            }
            Event::Smallest(record) if io::stderr().is_terminal() => {
                terminal::note(format!("found {record}"))
            }
            Event::Progress { share, finds } => {
                progress.set_position((share * STEPS as f64) as u64);
                if std::mem::replace(&mut shown, finds) != finds {
                    progress.set_message(format!("{finds} found"));
                }
                if began.elapsed() > DELAY {
                    records.flush()?;
                }
            }
            _ => {}
        }
        Ok(())
    });
    drop(progress);
    let summary = summary?;
    records.finish()?;
    summary.warnings.iter().for_each(terminal::warn);
    terminal::note(&summary);
    if let Some(path) = options.checkpoint.as_ref().filter(|_| summary.ending != Ending::Exhausted)
    {
        let how =
            if summary.ending == Ending::Limit { "a higher --limit" } else { "the same command" };
        terminal::note(format!("{how} goes on from {}", path.display()));
    }
    drop(finishing);
    match summary.ending {
        Ending::Interrupted => Err(Failure::Status(1)),
        _ => gallery.map_or(Ok(()), saving::publish),
    }
}
