//! `cellarium census`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use cellarium_analysis::census::{self, Census, Event, Record, Search, Shard};
use cellarium_analysis::ignored_engine;
use cellarium_notation::soup::{Size, Symmetry, parse_density};
use cellarium_render::Gallery;
use clap::ValueHint;

use crate::arguments::{EngineArgs, FormatArgs, RuleArgs, count};
use crate::failure::Outcome;
use crate::progress::Progress;
use crate::{signals, terminal};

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
    /// How many soups the whole census has
    #[arg(long, value_name = "N", value_parser = count, default_value_t = defaults().soups)]
    soups: u64,
    /// Soup n comes from this text followed by n, as in apgsearch
    #[arg(long, value_name = "TEXT", default_value_t = defaults().seed)]
    seed: String,
    /// C1, 8x32, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1,
    /// D4_x4, D8_1 or D8_4
    #[arg(long, value_name = "NAME", default_value_t = defaults().symmetry)]
    symmetry: Symmetry,
    /// The random part of a soup, which the symmetry copies
    #[arg(long, value_name = "WxH", default_value_t = defaults().size)]
    size: Size,
    /// The share of cells that start alive
    #[arg(long, value_name = "D", value_parser = parse_density, default_value_t = defaults().density)]
    density: f64,
    /// A soup that has not settled after this many generations is unresolved
    #[arg(long, value_name = "N", value_parser = count, default_value_t = defaults().max_generations)]
    max_generations: u64,
    /// So is one that outgrows this many cells [default: 40 for each cell of a soup, and at
    /// least 10240]
    #[arg(long, value_name = "N", value_parser = count)]
    max_population: Option<u64>,
    /// Do only part I of N, counting from 1; `cellarium merge` adds the parts' files
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Print what each soup leaves, in place of the totals
    #[arg(long)]
    per_soup: bool,
    /// Keep the totals in this census file; if it exists, go on from where it stops
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// Write a web page with a picture of each object
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    gallery: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

fn defaults() -> census::Options {
    census::Options::default()
}

impl Args {
    fn options(&self) -> census::Options {
        let mut options = defaults();
        options.soups = self.soups;
        options.seed = self.seed.clone();
        options.symmetry = self.symmetry;
        options.size = self.size;
        options.density = self.density;
        options.max_generations = self.max_generations;
        options.max_population = self.max_population;
        options.shard = self.shard.unwrap_or_default();
        options.per_soup = self.per_soup;
        options.output = self.output.clone();
        options
    }
}

pub fn run(args: Args) -> Outcome {
    signals::files_are_due(args.output.is_some() || args.gallery.is_some());
    let (automaton, engine) = (args.rule.automaton()?, args.engine.options());
    let mut search = Search::open(&automaton, &args.options())?;
    ignored_engine("a census", engine.engine).into_iter().for_each(terminal::warn);
    search.doubt().into_iter().for_each(terminal::warn);
    let title = format!("Census of {automaton}");
    let gallery =
        args.gallery.as_ref().map(|to| Gallery::create(to, &title, &engine)).transpose()?;
    let earlier = search.census().soups_done();
    if let Some(path) = args.output.as_ref().filter(|_| earlier > 0) {
        let left = search.remaining();
        terminal::note(format!("{} has {earlier} soups; {left} are left", path.display()));
    }

    let finishing = signals::finish_first();
    let progress = Progress::count(Some(search.remaining()), "soups");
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
        if args.per_soup {
            soups.finish()?;
        } else {
            print_totals(search.census(), &args.format)?;
        }
        if let (Err(_), Some(path)) = (&outcome, &args.output) {
            terminal::note(format!(
                "saved {}; the same command goes on from there",
                path.display()
            ));
        }
    }
    outcome?;
    if let Some(mut gallery) = gallery {
        for record in search.census().records() {
            gallery.add(
                record.name.unwrap_or(record.apgcode),
                Some(&search.example(&record)),
                &record,
            )?;
        }
        terminal::note(format!("wrote {}", gallery.finish()?.display()));
    }
    Ok(())
}

/// Prints a record for each object, and a closing line.
pub fn print_totals(census: &Census, format: &FormatArgs) -> Outcome {
    let mut records = format.records().columns(Record::KEYS);
    census.records().iter().try_for_each(|record| records.write(record))?;
    records.finish()?;
    let noun = if census.soups_done() == 1 { "soup" } else { "soups" };
    terminal::note(format!(
        "{} {noun} of {}, {} unresolved; as a pattern, soup 0 is {}",
        census.soups_done(),
        census.rule(),
        census.unresolved(),
        census.soup(0)?,
    ));
    Ok(())
}
