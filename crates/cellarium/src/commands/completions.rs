//! `cellarium completions`

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::failure::Outcome;
use crate::terminal::Stdout;

const EXAMPLES: &str = "\
Examples:
  source <(cellarium completions bash)
  cellarium completions zsh > ~/.zfunc/_cellarium
  cellarium completions fish > ~/.config/fish/completions/cellarium.fish";

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args) -> Outcome {
    // The generator panics if its writer fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "cellarium", &mut script);
    Ok(Stdout.write_all(&script)?)
}
