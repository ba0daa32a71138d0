//! `cellarium classify`

use crate::failure::{Failure, Outcome};

const EXAMPLES: &str = "\
Examples:
  cellarium classify";

/// Say what each pattern is
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {}

pub fn run(_args: Args) -> Outcome {
    Err(Failure::Error("`classify` is not built yet".into()))
}
