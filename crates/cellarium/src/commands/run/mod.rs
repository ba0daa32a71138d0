//! `cellarium run`

mod series;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cellarium_analysis::{Classification, Kind, classify, until_stable};
use cellarium_core::{BigUint, Integer};
use cellarium_engine::{self as engine, EngineKind, Summary, World};
use cellarium_io::output;
use cellarium_notation::pattern::Format;
use clap::ValueHint;
use num_traits::{Signed, ToPrimitive};
use serde::Serialize;
use series::{Series, SeriesArgs};

use crate::arguments::{EngineArgs, FormatArgs, PATTERN_HELP, RuleArgs};
use crate::failure::{Failure, Outcome};
use crate::{progress, saving, signals, terminal};

const EXAMPLES: &str = "\
Examples:
  cellarium run acorn -g 5206
  cellarium run diehard --until-stable
  cellarium run gosper-glider-gun -g 2^100 -o far.mc
  cellarium run soup:64x64 -r B36/S23 -t torus:64x64 -g 1000 -o -
  cellarium run soup:16x16 -r Critters -g -100
  cellarium run r-pentomino -g 1200 --series sizes.csv --plot sizes.png";

/// The steps of the progress bar, since a run may be too long to count in a `u64`.
const NOTCHES: u32 = 1_000_000;

/// Advance a pattern and say what has become of it
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    #[arg(help = PATTERN_HELP, value_hint = ValueHint::FilePath)]
    pattern: OsString,

    /// How many more generations to run, such as 1000, 1e9 or 2^100; a negative number runs a
    /// reversible rule backward [default: 0]
    #[arg(short, long, value_name = "N", allow_hyphen_values = true)]
    generations: Option<Integer>,

    /// Stop where the pattern has died, repeats or has settled, and say which; -g sets a limit
    #[arg(long)]
    until_stable: bool,

    /// Save the result as .rle, .mc, .cells, .lif, .npy or .csv, also after Ctrl-C; - prints RLE alone
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    #[command(flatten)]
    rule: RuleArgs,

    #[command(flatten)]
    format: FormatArgs,

    #[command(flatten)]
    series: SeriesArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Serialize)]
struct Record {
    #[serde(flatten)]
    summary: Summary,
    #[serde(flatten)]
    ending: Option<FinalBehavior>,
}

/// Why `--until-stable` stopped, in the keys of `classify`.
#[derive(Serialize)]
struct FinalBehavior {
    kind: Kind,
    period: Option<Integer>,
    dx: Option<Integer>,
    dy: Option<Integer>,
    speed: Option<String>,
    detail: Option<String>,
}

pub fn run(args: Args) -> Outcome {
    let to_stdout = |path: &Option<PathBuf>| path.as_deref() == Some(Path::new("-"));
    let has_stdout = !to_stdout(&args.output) && !to_stdout(&args.series.series);
    let Integer(asked) = args.generations.clone().unwrap_or_default();
    let (is_backward, mut generations) = (asked.is_negative(), asked.magnitude().clone());
    if is_backward && args.until_stable {
        return Err(Failure::Usage("--until-stable runs forward, so -g cannot be negative".into()));
    }
    let outputs = [&args.output, &args.series.series, &args.series.plot];
    check_places(args.pattern.as_ref(), outputs)?;
    signals::files_are_due(outputs.into_iter().any(|path| path.is_some() && !to_stdout(path)));
    // Outputs are opened first, so that a bad path costs no work.
    let open = |path| -> Outcome<_> { Ok((Format::of(path)?, saving::open(path)?)) };
    let destination = args.output.as_deref().map(open).transpose()?;
    let mut series = Series::new(&args.series)?;
    let mut document = args.rule.load(&args.pattern)?;
    let options = args.engine.options();
    // What cannot be saved is refused before the work.
    for path in outputs.into_iter().flatten() {
        args.rule.library().check_replaceable(path)?;
    }
    if let Some((path, (format, _))) = args.output.as_ref().zip(destination.as_ref()) {
        format
            .check_grid(&document.snapshot.automaton)
            .map_err(|error| error.within(path.display()))?;
    }

    let _saving = (args.output.is_some() || series.is_some()).then(signals::finish_first);
    let mut ending = None;
    let mut world = World::new(&document.snapshot, &options)?;
    if args.until_stable {
        ending = Some(settle(&mut world, args.generations, &options)?);
        generations = BigUint::ZERO;
        // Only now is the length known, so a series is taken from a second run.
        if series.is_some() {
            generations = world.generation() - &document.snapshot.generation;
            world = World::new(&document.snapshot, &options)?;
        }
    }
    let interrupted = match advance(&mut world, &generations, is_backward, series.as_mut()) {
        Err(engine::Error::Canceled(_)) => true,
        Err(error @ engine::Error::Irreversible { .. }) => {
            return Err(Failure::Usage(error.to_string()));
        }
        ran => ran.map(|()| false)?,
    };
    if options.engine == EngineKind::Hashlife && world.engine() != options.engine {
        terminal::warn("hashlife cannot run this rule, or up to this grid's edges, so tiles did");
    }

    let record = Record { summary: world.summary(), ending: ending.filter(|_| !interrupted) };
    let saved = destination.map_or(Ok(()), |(format, file)| {
        document.snapshot = world.snapshot();
        if record.summary.generation.0.is_negative() {
            let (cause, saved) = ("a file cannot hold a negative generation", world.generation());
            terminal::warn(format!("{cause}, so it has {saved}, which the rule treats alike"));
        }
        drop(world);
        saving::save(&document, format, file)
    });
    let charted = series.map_or(Ok(()), |series| series.finish(&record.summary.rule));
    // The answer is worth having even if it could not be saved.
    let printed = if has_stdout { args.format.print(&record) } else { Ok(()) };
    if let Some(ending) = record.ending.as_ref().filter(|_| !has_stdout) {
        terminal::note(format!("{} at generation {}", ending.kind, record.summary.generation));
    }
    if interrupted {
        terminal::note(format!("interrupted at generation {}", record.summary.generation));
    }
    saved.and(charted).and(printed)
}

/// Fails if one output would replace another, or a table or a plot would replace the pattern.
fn check_places(pattern: &Path, outputs: [&Option<PathBuf>; 3]) -> Outcome {
    let [saved, table, plot] = outputs.map(|path| path.as_deref().map(output::identity));
    let same = |a: &Option<PathBuf>, b: &Option<PathBuf>| a.is_some() && a == b;
    if same(&saved, &table) || same(&saved, &plot) || same(&table, &plot) {
        return Err(Failure::Usage("two outputs cannot go to the same place".into()));
    }
    let input = pattern.canonicalize().ok().filter(|path| path.is_file());
    if same(&input, &table) || same(&input, &plot) {
        let name = pattern.display();
        let message = format!("{name} holds the pattern, which a series would replace");
        return Err(Failure::Usage(message));
    }
    Ok(())
}

fn settle(
    world: &mut World,
    limit: Option<Integer>,
    engine: &engine::Options,
) -> Outcome<FinalBehavior> {
    let progress = progress::spinner();
    progress.set_message("running until stable");
    let mut options = classify::Options::default();
    (options.generations, options.statistics) = (limit, false);
    options.ignores(engine.engine).into_iter().for_each(terminal::warn);
    let Classification { kind, period, dx, dy, speed, detail, .. } =
        until_stable(world, &options, engine)?;
    if matches!(kind, Kind::Unknown | Kind::Growing) {
        terminal::warn(format!("the pattern is not stable by generation {}", world.generation()));
    }
    Ok(FinalBehavior { kind, period, dx, dy, speed, detail })
}

fn advance(
    world: &mut World,
    generations: &BigUint,
    is_backward: bool,
    mut series: Option<&mut Series>,
) -> Result<(), engine::Error> {
    let (start, progress) = (world.generation(), progress::share(NOTCHES.into()));
    let watch = |now: &BigUint| {
        progress.set_position(((now - &start) * NOTCHES / generations).to_u64().unwrap_or(0));
        progress.set_message(match now.to_u64() {
            Some(now) => format!("generation {}", indicatif::HumanCount(now)),
            None => format!("generation 2^{}", now.bits() - 1),
        });
    };
    let mut done = BigUint::ZERO;
    while series.as_mut().is_none_or(|series| series.add(world)) && done < *generations {
        let next = series.as_ref().map_or(generations.clone(), |it| it.next(&done, generations));
        match is_backward {
            true => world.rewind(&(&next - &done))?,
            false => world.advance_watched(&(&next - &done), watch)?,
        }
        if series.is_some() && !is_backward && !progress.is_hidden() {
            watch(&world.generation());
        }
        done = next;
    }
    Ok(())
}
