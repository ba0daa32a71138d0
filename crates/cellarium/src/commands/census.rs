//! `cellarium census`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use cellarium_analysis::ignored_engine;
use cellarium_io::records::{Format, Records};
use cellarium_notation::error::shorten;
use cellarium_notation::printable::printable;
use cellarium_render::Gallery;
use cellarium_search::census::{self, Census, Event, Finding, Report, Search, View};
use cellarium_search::query::{Detectors, Query, Row};
use clap::ValueHint;

use crate::arguments::{EngineArgs, FormatArgs, QueryArgs, RuleArgs};
use crate::failure::Outcome;
use crate::terminal::Stdout;
use crate::{progress, saving, signals, terminal};

const EXAMPLES: &str = "\
Examples:
  cellarium census --soups 100000
  cellarium census -r B36/S23 --symmetry D8_1 --gallery highlife/
  cellarium census --soups 1e9 --seed mine --shard 3/100 -o part-3.json
  cellarium census --where 'period > 2' --sort=-period --stamp finds.rle
  cellarium census --from collisions.rle --per-soup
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
    query: QueryArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args) -> Outcome {
    signals::files_are_due(
        args.options.output.is_some() || args.gallery.is_some() || args.query.writes_file(),
    );
    let (library, engine) = (args.rule.library(), args.engine.options());
    let detectors = args.query.detectors(&library)?;
    args.query.options.spares([&args.options.output, &args.options.from].into_iter().flatten())?;
    let mut printer = Printer::new(args.options.view()?, &args.query, &detectors, &args.format)?;
    let mut search = Search::load(&library, &args.rule.overrides(), &args.options, &engine)?;
    ignored_engine("a census", engine.engine).into_iter().for_each(terminal::warn);
    search.doubt().into_iter().for_each(terminal::warn);
    search.warnings().into_iter().for_each(terminal::warn);
    let title = format!("Census of {}", search.census().rule());
    printer.gallery =
        args.gallery.as_ref().map(|to| Gallery::create(to, &title, &engine)).transpose()?;
    let earlier = search.census().soups_done();
    if let Some(path) = args.options.output.as_ref().filter(|_| earlier > 0) {
        let left = search.remaining();
        terminal::note(format!("{} has {earlier} soups; {left} are left", path.display()));
    }

    let finishing = signals::finish_first();
    let (report, progress) =
        (search.report(detectors, &engine), progress::count(Some(search.remaining()), "soups"));
    let outcome = search.run(&engine, |event| {
        match event {
            Event::Progress(count) => progress.inc(count),
            Event::Soup(record) => printer.offer(report.soup(record).map_err(io::Error::other)?)?,
            Event::Find { apgcode, soup } if io::stderr().is_terminal() => {
                terminal::note(format!("found {} in {}", shorten(apgcode), printable(soup)));
            }
            _ => {}
        }
        Ok(())
    });
    drop((progress, finishing));

    // An interrupted search has still found something.
    if outcome.is_err() && engine.cancel.check().is_ok() {
        return Ok(outcome?);
    }
    let finishing = signals::finish_first();
    let files = printer.print(&report, std::slice::from_ref(search.census()))?;
    if let (Err(_), Some(path)) = (&outcome, &args.options.output) {
        terminal::note(format!("saved {}; the same command goes on from there", path.display()));
    }
    drop(finishing);
    outcome?;
    files.write(&engine)
}

/// Prints the rows of `census` and `merge` that pass the query.
pub struct Printer {
    query: Query<Finding>,
    records: Records<Stdout>,
    gallery: Option<Gallery>,
    /// The rows that wait to be drawn, which takes much longer than printing them.
    undrawn: Vec<Row<Finding>>,
}

impl Printer {
    pub fn new(
        view: View,
        args: &QueryArgs,
        detectors: &Detectors,
        format: &FormatArgs,
    ) -> Outcome<Printer> {
        let query = args.open(&detectors.typical(view.typical())?)?;
        // A pattern is too long for a table.
        let columns =
            query.keys().iter().filter(|&key| format.format != Format::Text || key != "rle");
        let records = format.records().columns(columns);
        let records = if view == View::PerSoup { records } else { records.all_at_once() };
        Ok(Printer { query, records, gallery: None, undrawn: Vec::new() })
    }

    fn offer(&mut self, row: Row<Finding>) -> io::Result<()> {
        self.query.offer(row).map_err(io::Error::other)?.map_or(Ok(()), |row| self.show(row))
    }

    fn show(&mut self, row: Row<Finding>) -> io::Result<()> {
        self.records.write(&row)?;
        self.undrawn.extend(self.gallery.as_ref().map(|_| row));
        Ok(())
    }

    /// Prints the rows that come at the end, and a closing line.
    pub fn print(mut self, report: &Report, censuses: &[Census]) -> Outcome<Files> {
        report.rows(censuses)?.into_iter().try_for_each(|row| self.offer(row))?;
        self.query.sorted().into_iter().try_for_each(|row| self.show(row))?;
        let Printer { query, records, gallery, undrawn } = self;
        records.finish()?;
        terminal::note(printable(&report.summary(censuses)));
        Ok(Files { query, gallery, undrawn })
    }
}

/// What is left to write once the rows are printed: any stamp collection and gallery.
pub struct Files {
    query: Query<Finding>,
    gallery: Option<Gallery>,
    undrawn: Vec<Row<Finding>>,
}

impl Files {
    pub fn write(self, engine: &cellarium_engine::Options) -> Outcome {
        self.query.finish(engine)?.into_iter().for_each(terminal::warn);
        let Some(mut gallery) = self.gallery else { return Ok(()) };
        for row in &self.undrawn {
            gallery.add(&row.record.title(), row.pattern.as_ref(), row)?;
        }
        saving::publish(gallery)
    }
}
