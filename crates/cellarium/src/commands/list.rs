//! `cellarium list`

use cellarium_lua::Builtins;

use crate::arguments::{FormatArgs, PathArgs, one_of};
use crate::failure::Outcome;

const EXAMPLES: &str = "\
Examples:
  cellarium list patterns
  cellarium list rules --format csv";

/// List what is built in
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// What to list
    #[arg(value_parser = one_of::<Builtins>(&["patterns", "rules", "scripts", "themes"]))]
    what: Builtins,

    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    path: PathArgs,
}

pub fn run(args: Args) -> Outcome {
    let mut records = args.format.records();
    args.what.list(&args.path.library()).iter().try_for_each(|item| records.write(item))?;
    Ok(records.finish().map(drop)?)
}
