//! The `cellarium` command.

mod arguments;
mod commands;
mod failure;
mod memory;
mod progress;
mod saving;
mod signals;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use commands::Cli;

fn main() -> ExitCode {
    signals::watch();
    failure::conclude(match parse() {
        Ok(cli) => signals::cancel().govern(|| cli.run()),
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        // Left to itself, clap would not report that its help could not be written.
        Err(help) => help.print().map_err(|error| terminal::name_stdout(error).into()),
    })
}

/// Only the options of the command that is asked for are set up, which saves a tenth of a short run. Help
/// and errors may tell of the other commands, so for those all are set up.
fn parse() -> Result<Cli, clap::Error> {
    Cli::try_parse().or_else(|_| {
        let mut all = Cli::command();
        all.build();
        Cli::from_arg_matches(&all.try_get_matches()?)
    })
}
