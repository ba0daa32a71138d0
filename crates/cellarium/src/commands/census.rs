//! `cellarium census`

use crate::failure::{Failure, Outcome};

const EXAMPLES: &str = "\
Examples:
  cellarium census";

/// Run random soups and count the objects that they leave
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {}

pub fn run(_args: Args) -> Outcome {
    Err(Failure::Error("`census` is not built yet".into()))
}
