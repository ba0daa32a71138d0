//! `cellarium classify`

mod card;
mod report;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cellarium_analysis::classify::{self, Kind};
use cellarium_io::inputs::count_files;
use cellarium_render::Gallery;
use cellarium_search::batch::{Batch, Event};
use cellarium_search::query::Row;
use clap::ValueHint;
use report::Report;

use crate::arguments::{EngineArgs, FormatArgs, QueryArgs, RuleArgs, one_of};
use crate::failure::{Failure, Outcome};
use crate::{progress, saving, signals, terminal};

const EXAMPLES: &str = "\
Examples:
  cellarium classify pulsar
  cellarium classify r-pentomino gosper-glider-gun '3o$o$bo!'
  cellarium classify collection/ --format csv > collection.csv
  cellarium classify all.zip --only spaceship --unique --gallery ships/
  cellarium classify ships.sss --where 'period > 100' --sort=-speed
  cat apgcodes.txt | cellarium classify - -r HighLife --format json";

const KINDS: [&str; 10] = [
    "dies",
    "still_life",
    "oscillator",
    "spaceship",
    "ash",
    "gun",
    "puffer",
    "growing",
    "unknown",
    "error",
];

/// Rows wait no longer than this for a buffer to fill, unless the next one is slow.
const FLUSH: Duration = Duration::from_millis(20);

/// Say what each pattern is
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// Files, folders, zip archives, - for stdin, built-in names (glider), apgcodes (xq4_153) or
    /// RLE. A file may hold many RLEs, an apgcode on each line, or a ship database
    #[arg(required = true, value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    inputs: Vec<OsString>,

    #[command(flatten)]
    rule: RuleArgs,

    /// Report only these kinds
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = one_of::<Kind>(&KINDS))]
    only: Vec<Kind>,

    /// Leave out a pattern whose rule and apgcode an earlier one had
    #[arg(long)]
    unique: bool,

    #[command(flatten)]
    query: QueryArgs,

    #[command(flatten)]
    format: FormatArgs,

    /// Also write a web page with an animation of each row into this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    gallery: Option<PathBuf>,

    #[command(flatten)]
    options: classify::Options,

    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args) -> Outcome {
    signals::files_are_due(args.gallery.is_some() || args.query.writes_file());
    let mut batch = Batch::default();
    batch.library = args.rule.library();
    batch.overrides = args.rule.overrides();
    batch.options = args.options;
    (batch.only, batch.unique, batch.engine) = (args.only, args.unique, args.engine.options());
    batch.detectors = args.query.detectors(&batch.library)?;
    batch.check()?;
    args.query.options.spares(&args.inputs)?;
    let mut query = args.query.open(&batch.typical())?;

    batch.options.ignores(batch.engine.engine).into_iter().for_each(terminal::warn);
    let mut report = Report::new(args.format.format, &query, &batch.detectors);
    let create = |folder| Gallery::create(folder, "Classified patterns", &batch.engine);
    let mut gallery =
        args.gallery.map(create).transpose()?.map(|it| it.with_time_limit(batch.options.time));
    let files = io::stderr().is_terminal().then(|| count_files(&args.inputs));
    let progress =
        if files > Some(1) { progress::count(files, "files") } else { progress::spinner() };
    let (mut rows, mut flushed) = (0u64, Instant::now());
    let mut show = |row: Row| -> Outcome {
        rows += 1;
        if let Some(gallery) = &mut gallery {
            let name = row.record.name.as_deref().unwrap_or_default();
            let (own, pattern) = (row.own_name.as_deref(), row.pattern.as_ref());
            gallery.add_named(name, own, &row.comments, pattern, &row)?;
        }
        report.add(row)?;
        if flushed.elapsed() >= FLUSH {
            progress.set_message(format!("{rows} patterns"));
            report.flush()?;
            flushed = Instant::now();
        }
        Ok(())
    };
    let tally = batch.run(&args.inputs, |event| -> Outcome {
        match event {
            Event::Row(row) => query.offer(*row)?.map_or(Ok(()), &mut show)?,
            Event::Warning(warning) => terminal::warn(warning),
            Event::Failure(failure) => terminal::error(failure),
            Event::FileDone => progress.inc(1),
            _ => {}
        }
        Ok(())
    });
    // An interrupted run has still found something.
    let finishing = signals::finish_first();
    let tally = query.sorted().into_iter().try_for_each(show).and(tally);
    drop((progress, finishing));
    report.finish(tally.as_ref().is_ok_and(|tally| tally.patterns() == 1))?;
    let tally = tally?;
    query.finish(&batch.engine)?.into_iter().for_each(terminal::warn);
    let has_read_any = tally.kinds.keys().any(|&kind| kind != Kind::Error);
    if gallery.take_if(|_| !has_read_any).is_some() {
        terminal::warn("no pattern was read, so the gallery is left as it was");
    }
    gallery.map_or(Ok(()), saving::publish)?;
    if tally.patterns() != 1 || tally.strays > 0 || rows == 0 {
        terminal::note(&tally);
    }
    if tally.kinds.contains_key(&Kind::Error) { Err(Failure::Status(1)) } else { Ok(()) }
}
