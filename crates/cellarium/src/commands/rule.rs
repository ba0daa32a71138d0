//! `cellarium rule`

use crate::failure::{Failure, Outcome};

const EXAMPLES: &str = "\
Examples:
  cellarium rule";

/// Explain a rule
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {}

pub fn run(_args: Args) -> Outcome {
    Err(Failure::Error("`rule` is not built yet".into()))
}
