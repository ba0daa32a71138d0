//! `cellarium sweep`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cellarium_analysis::census::Shard;
use cellarium_analysis::sweep::{self, Behavior, Record, Sweep, Verdict};
use cellarium_notation::records::Format;
use cellarium_notation::soup::{Size, parse_density};
use cellarium_notation::space::Family;
use cellarium_render::Gallery;
use clap::{ArgGroup, ValueHint};

use crate::arguments::{EngineArgs, FormatArgs, PathArgs, count, one_of};
use crate::failure::Outcome;
use crate::progress::Progress;
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  cellarium sweep Life HighLife B34/S34 B2/S34H
  cellarium sweep B3/S23..B3678/S0235678 --format csv
  cellarium sweep --near B3/S23 --only stable --gallery near-life/
  cellarium sweep --random 1000 --family generations --seed mine
  cellarium sweep B3/S23..B38/S0238 --pattern r-pentomino";

/// What a text table shows of a pattern's record.
const PATTERN_COLUMNS: [&str; 7] =
    ["rule", "kind", "onset", "period", "speed", "population", "apgcode"];

/// A text table names this many oscillators and spaceships for each rule.
const OBJECTS_SHOWN: usize = 3;

/// A text table's rows are held back for no longer than this.
const DELAY: Duration = Duration::from_secs(1);

/// Try many rules and say how each behaves
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
#[command(group(ArgGroup::new("sources").args(["rules", "near", "random"]).required(true).multiple(true)))]
pub struct Args {
    /// A rule, a range such as B3/S23..B38/S238, or a file with one of those on each line (- for
    /// stdin)
    #[arg(value_name = "RULE")]
    rules: Vec<String>,
    /// Try the rules that are one transition away from this one
    #[arg(long, value_name = "RULE")]
    near: Option<String>,
    /// Try this many random rules
    #[arg(long, value_name = "N", value_parser = count)]
    random: Option<u64>,
    /// The family of the random rules [default: life-like]
    #[arg(long, value_name = "NAME", requires = "random")]
    family: Option<Family>,
    /// The seed of the soups and of the random rules
    #[arg(long, value_name = "TEXT", default_value_t = defaults().seed)]
    seed: String,
    /// How many soups each rule gets
    #[arg(long, value_name = "N", value_parser = count, default_value_t = defaults().soups)]
    soups: u64,
    /// Their size
    #[arg(long, value_name = "WxH", default_value_t = defaults().size)]
    size: Size,
    /// The share of their cells that start alive
    #[arg(long, value_name = "D", value_parser = parse_density, default_value_t = defaults().density)]
    density: f64,
    /// Classify this pattern under each rule, in place of soups
    #[arg(long, conflicts_with_all = ["soups", "size", "density", "only"])]
    pattern: Option<String>,
    /// hex, or with --pattern any grid, such as torus:WxH
    #[arg(short, long)]
    topology: Option<String>,
    /// For how long a soup is followed [default: 10000; for a pattern, as in classify]
    #[arg(long, value_name = "N", value_parser = count)]
    max_generations: Option<u64>,
    /// A soup that outgrows this is spreading [default: 10 for each cell of a soup, and at least
    /// 10240; for a pattern, as in classify]
    #[arg(long, value_name = "N", value_parser = count)]
    max_population: Option<u64>,
    /// Print only the rules with these verdicts
    #[arg(long, value_name = "VERDICT", value_delimiter = ',')]
    #[arg(value_parser = one_of::<Verdict>(&["dies", "stable", "chaotic", "explosive"]))]
    only: Vec<Verdict>,
    /// Do only part I of N, counting from 1; the parts' outputs in turn are the whole
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write a web page with a picture for each rule
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    gallery: Option<PathBuf>,
    #[command(flatten)]
    path: PathArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

fn defaults() -> sweep::Options {
    sweep::Options::default()
}

impl Args {
    fn options(&self) -> sweep::Options {
        let mut options = defaults();
        options.rules = self.rules.clone();
        options.near = self.near.clone();
        options.random = self.random;
        options.family = self.family.unwrap_or(options.family);
        options.seed = self.seed.clone();
        options.soups = self.soups;
        options.size = self.size;
        options.density = self.density;
        options.pattern = self.pattern.clone();
        options.topology = self.topology.clone();
        options.max_generations = self.max_generations;
        options.max_population = self.max_population;
        options.shard = self.shard.unwrap_or_default();
        options
    }
}

pub fn run(args: Args) -> Outcome {
    crate::signals::files_are_due(args.gallery.is_some());
    let (sweep, engine) =
        (Sweep::new(&args.path.library(), &args.options())?, args.engine.options());
    sweep.ignores(engine.engine).into_iter().for_each(terminal::warn);
    let create = |folder| Gallery::create(folder, "Rule sweep", &engine);
    let mut gallery = args.gallery.as_ref().map(create).transpose()?;
    let is_text = args.format.format == Format::Text;
    let mut records = match args.pattern {
        None => args.format.records().columns(Behavior::KEYS),
        Some(_) if is_text => args.format.records().columns(PATTERN_COLUMNS),
        Some(_) => args.format.records(),
    };

    let (progress, start) = (Progress::count(Some(sweep.rules()), "rules"), Instant::now());
    let mut tally: BTreeMap<String, u64> = BTreeMap::new();
    let outcome: Outcome = sweep.run(&engine, |mut record, snapshot| {
        progress.inc(1);
        *tally.entry(record.finding()).or_default() += 1;
        if let Record::Soups(Behavior { verdict, .. }) = &record
            && !(args.only.is_empty() || args.only.contains(verdict))
        {
            return Ok(());
        }
        if let Some(gallery) = &mut gallery {
            gallery.add(&snapshot.automaton.to_string(), Some(&snapshot), &record)?;
        }
        if let (Record::Soups(behavior), true) = (&mut record, is_text) {
            abridge(&mut behavior.oscillators);
            abridge(&mut behavior.spaceships);
        }
        records.write(&record)?;
        if start.elapsed() > DELAY {
            records.flush()?;
        }
        Ok(())
    });
    drop(progress);
    records.finish()?;
    outcome?;

    let counts: Vec<String> = tally.iter().map(|(word, count)| format!("{count} {word}")).collect();
    let noun = if sweep.rules() == 1 { "rule" } else { "rules" };
    terminal::note(format!("{} {noun}: {}", sweep.rules(), counts.join(", ")));
    if let Some(gallery) = gallery {
        terminal::note(format!("wrote {}", gallery.finish()?.display()));
    }
    Ok(())
}

/// Replaces all but the first few short codes by their number, as in `xp2_7 xp2_7e +5`.
fn abridge(codes: &mut Vec<String>) {
    let count = codes.len();
    codes.retain(|code| code.len() <= 14);
    codes.truncate(OBJECTS_SHOWN);
    if codes.len() < count {
        codes.push(format!("+{}", count - codes.len()));
    }
}
