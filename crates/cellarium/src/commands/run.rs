//! `cellarium run`

use crate::failure::{Failure, Outcome};

const EXAMPLES: &str = "\
Examples:
  cellarium run";

/// Advance a pattern and say what has become of it
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {}

pub fn run(_args: Args) -> Outcome {
    Err(Failure::Error("`run` is not built yet".into()))
}
