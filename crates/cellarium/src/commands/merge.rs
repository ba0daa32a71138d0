//! `cellarium merge`

use std::path::PathBuf;

use cellarium_search::census::{MergeOptions, Merged};
use clap::ValueHint;

use super::census::Printer;
use crate::arguments::{EngineArgs, FormatArgs, PathArgs, QueryArgs};
use crate::failure::Outcome;
use crate::{signals, terminal};

const EXAMPLES: &str = "\
Examples:
  cellarium merge part-*.json -o all.json
  cellarium merge all.json --format csv    # the totals of one file
  cellarium merge --across C1.json D8_1.json --where 'period > 2'";

/// Add census files together and print the totals
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// Parts of one census, as `cellarium census --shard I/N -o FILE` writes them
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    options: MergeOptions,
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
    signals::files_are_due(args.query.writes_file());
    let (library, engine) = (args.path.library(), args.engine.options());
    let detectors = args.query.detectors(&library)?;
    args.query.options.spares(args.files.iter().chain(&args.options.output))?;
    let printer = Printer::new(args.options.view()?, &args.query, &detectors, &args.format)?;
    let merged = Merged::open(&library, &args.files, &args.options, detectors, &engine)?;
    let files = printer.print(&merged.report, &merged.censuses)?;
    merged.warnings.into_iter().for_each(terminal::warn);
    files.write(&engine)
}
