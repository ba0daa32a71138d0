//! `cellarium list`

use cellarium_notation::builtin;
use clap::ValueEnum;
use serde::Serialize;

use crate::arguments::FormatArgs;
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
    #[arg(value_enum)]
    what: Shelf,

    #[command(flatten)]
    format: FormatArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Shelf {
    /// Names to give as a PATTERN
    Patterns,
    /// Names to give to --rule
    Rules,
    /// Names to give to the script command
    Scripts,
    /// Names to give to --theme
    Themes,
}

#[derive(Serialize)]
struct Item {
    name: &'static str,
    description: &'static str,
}

pub fn run(args: Args) -> Outcome {
    let item = |(name, description)| Item { name, description };
    match args.what {
        Shelf::Patterns => print(builtin::patterns(), &args.format),
        Shelf::Rules => print(builtin::rules(), &args.format),
        Shelf::Scripts => print(cellarium_lua::scripts().map(item), &args.format),
        Shelf::Themes => print(cellarium_render::themes().map(item), &args.format),
    }
}

fn print(items: impl IntoIterator<Item = impl Serialize>, format: &FormatArgs) -> Outcome {
    let mut records = format.records();
    items.into_iter().try_for_each(|item| records.write(&item))?;
    records.finish()?;
    Ok(())
}
