//! `cellarium merge`

use std::path::PathBuf;

use cellarium_search::census;
use clap::ValueHint;

use super::census::print_totals;
use crate::arguments::FormatArgs;
use crate::failure::Outcome;
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  cellarium merge part-*.json -o all.json
  cellarium merge all.json --format csv    # the totals of one file";

/// Add census files together and print the totals
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// Parts of one census, as `cellarium census --shard I/N -o FILE` writes them
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Save the sum as a census file
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args) -> Outcome {
    let (census, warnings) = census::merge(&args.files, args.output.as_deref())?;
    print_totals(&census, &args.format)?;
    warnings.into_iter().for_each(terminal::warn);
    Ok(())
}
