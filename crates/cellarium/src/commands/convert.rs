//! `cellarium convert`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cellarium_notation::pattern::Format;
use cellarium_notation::rule::marks;
use clap::{ValueEnum, ValueHint};

use crate::arguments::{PATTERN_HELP, RuleArgs, one_of};
use crate::failure::Outcome;
use crate::{saving, terminal};

const EXAMPLES: &str = "\
Examples:
  cellarium convert breeder.lif breeder.rle
  cellarium convert huge.rle huge.mc.gz
  cellarium convert xq4_153 - --to plaintext
  cellarium convert gun.rle plain.rle --strip-marks
  cellarium convert --from image logo.png logo.rle";

/// Change a pattern's format, keeping its rule, position, generation and comments
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    #[arg(value_name = "IN", help = PATTERN_HELP, value_hint = ValueHint::FilePath)]
    input: OsString,

    /// A file ending in .rle, .cells, .lif, .mc, .npy or .csv, perhaps with .gz; - prints the pattern
    #[arg(value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: PathBuf,

    /// How to read IN
    #[arg(long, value_enum, default_value_t, value_name = "KIND")]
    from: InputKind,

    /// With --from image, make the light pixels alive
    #[arg(long, requires = "from")]
    invert: bool,

    /// The format to write [default: by OUT's extension, or rle]
    #[arg(long, value_name = "FORMAT")]
    #[arg(value_parser = one_of::<Format>(&["rle", "plaintext", "life106", "macrocell", "npy", "csv"]))]
    to: Option<Format>,

    /// Keep only the live cells of a History, Super or Investigator pattern, under the plain rule
    #[arg(long)]
    strip_marks: bool,
    /// Put the pattern under the History of its rule, which marks where its cells go
    #[arg(long, conflicts_with = "strip_marks")]
    add_history: bool,
    #[command(flatten)]
    rule: RuleArgs,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum InputKind {
    /// Any pattern format, recognized by its content
    #[default]
    Pattern,
    /// A PNG or GIF image, with a live cell for each dark pixel
    Image,
}

pub fn run(args: Args) -> Outcome {
    let format = args.to.map_or_else(|| Format::of(&args.output), Ok)?;
    let (rule, input) = (&args.rule, Path::new(&args.input));
    let mut document = match args.from {
        InputKind::Pattern => rule.load(input)?,
        InputKind::Image => rule.library().import_image(input, args.invert, &rule.overrides())?,
    };
    if args.strip_marks {
        let (plain, warning) = marks::strip(&document.snapshot)?;
        document.snapshot = plain;
        warning.into_iter().for_each(terminal::warn);
    } else if args.add_history {
        document.snapshot = marks::add_history(&document.snapshot)?;
    }
    saving::save(&document, format, saving::open(&args.output)?)
}
