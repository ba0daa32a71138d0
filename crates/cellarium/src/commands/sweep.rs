//! `cellarium sweep`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cellarium_io::records::Format;
use cellarium_render::Gallery;
use cellarium_search::query::Row;
use cellarium_search::sweep::{self, Behavior, Finding, Record, Sweep, Verdict};
use clap::{ArgGroup, ValueHint};

use crate::arguments::{EngineArgs, FormatArgs, PathArgs, QueryArgs, one_of};
use crate::failure::Outcome;
use crate::{progress, saving, signals, terminal};

const EXAMPLES: &str = "\
Examples:
  cellarium sweep Life HighLife B34/S34 B2/S34H
  cellarium sweep B3/S23..B3678/S0235678 --format csv
  cellarium sweep --near B3/S23 --only stable --gallery near-life/
  cellarium sweep --near B3/S23 --where '#spaceships > 1' --sort=-top_speed
  cellarium sweep --random 1000 --family generations --seed mine
  cellarium sweep B3/S23..B38/S0238 --pattern r-pentomino";

/// What a text table shows of a pattern's record.
const PATTERN_COLUMNS: [&str; 7] =
    ["rule", "kind", "onset", "period", "speed", "population", "apgcode"];

/// What it shows of the objects that live in a rule, after the keys of the verdict.
const INHABITANT_COLUMNS: [&str; 2] = ["highest_period", "top_speed"];

/// A text table names this many oscillators and spaceships for each rule.
const OBJECTS_SHOWN: usize = 3;

/// A text table's rows are held back for no longer than this.
const DELAY: Duration = Duration::from_secs(1);

/// Try many rules and say how each behaves
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
#[command(group(ArgGroup::new("sources").args(["rules", "near", "random"]).required(true).multiple(true)))]
pub struct Args {
    #[command(flatten)]
    options: sweep::Options,
    /// Print only the rules with these verdicts
    #[arg(long, value_name = "VERDICT", value_delimiter = ',', conflicts_with = "pattern")]
    #[arg(value_parser = one_of::<Verdict>(&["dies", "stable", "chaotic", "explosive"]))]
    only: Vec<Verdict>,

    /// Write a web page with a picture for each rule
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    gallery: Option<PathBuf>,
    #[command(flatten)]
    path: PathArgs,
    #[command(flatten)]
    query: QueryArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args) -> Outcome {
    signals::files_are_due(args.gallery.is_some() || args.query.writes_file());
    let (sweep, engine) = (Sweep::new(&args.path.library(), &args.options)?, args.engine.options());
    sweep.ignores(engine.engine).into_iter().for_each(terminal::warn);
    let detectors = args.query.detectors(&args.path.library())?;
    args.query.options.spares(args.options.rules.iter().chain(&args.options.pattern))?;
    let mut query = args.query.open(&detectors.typical(sweep.typical())?)?;
    let create = |folder| Gallery::create(folder, "Rule sweep", &engine);
    let mut gallery = args.gallery.as_ref().map(create).transpose()?;
    let (is_text, is_sorted) = (args.format.format == Format::Text, query.sorts());
    let mut records = args.format.records().columns(match args.options.pattern {
        _ if !is_text => query.keys().to_vec(),
        None => query.columns(&[&Behavior::KEYS[..], &INHABITANT_COLUMNS].concat(), &detectors),
        Some(_) => query.columns(&PATTERN_COLUMNS, &detectors),
    });

    let (progress, start) = (progress::count(Some(sweep.rules()), "rules"), Instant::now());
    let mut tally: BTreeMap<String, u64> = BTreeMap::new();
    let mut show = |mut row: Row<Finding>| -> Outcome {
        if let Some((gallery, pattern)) = gallery.as_mut().zip(row.pattern.as_ref()) {
            gallery.add(&pattern.automaton.to_string(), Some(pattern), &row)?;
        }
        if let (Record::Soups(behavior), true) = (&mut row.record.record, is_text) {
            abridge(&mut behavior.oscillators);
            abridge(&mut behavior.spaceships);
        }
        records.write(&row)?;
        if start.elapsed() > DELAY && !is_sorted {
            records.flush()?;
        }
        Ok(())
    };
    let outcome: Outcome = sweep.run(&engine, |record, snapshot| {
        progress.inc(1);
        *tally.entry(record.finding()).or_default() += 1;
        if let Record::Soups(Behavior { verdict, .. }) = &record
            && !(args.only.is_empty() || args.only.contains(verdict))
        {
            return Ok(());
        }
        query.offer(sweep.row(record, snapshot, &detectors, &engine)?)?.map_or(Ok(()), &mut show)
    });
    // An interrupted sweep has still found something.
    let finishing = signals::finish_first();
    let outcome = outcome.and(query.sorted().into_iter().try_for_each(show));
    drop((progress, finishing));
    records.finish()?;
    outcome?;
    query.finish(&engine)?.into_iter().for_each(terminal::warn);

    let counts: Vec<String> = tally.iter().map(|(word, count)| format!("{count} {word}")).collect();
    let noun = if sweep.rules() == 1 { "rule" } else { "rules" };
    terminal::note(format!("{} {noun}: {}", sweep.rules(), counts.join(", ")));
    gallery.map_or(Ok(()), saving::publish)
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
