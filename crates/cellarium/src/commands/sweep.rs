//! `cellarium sweep`

use crate::failure::{Failure, Outcome};

const EXAMPLES: &str = "\
Examples:
  cellarium sweep";

/// Try many rules and say how each behaves
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {}

pub fn run(_args: Args) -> Outcome {
    Err(Failure::Error("`sweep` is not built yet".into()))
}
