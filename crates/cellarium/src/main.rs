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

use clap::Parser;

fn main() -> ExitCode {
    signals::watch();
    failure::conclude(match commands::Cli::try_parse() {
        Ok(cli) => signals::cancel().govern(|| cli.run()),
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        // Left to itself, clap would not report that its help could not be written.
        Err(help) => help.print().map_err(|error| terminal::name_stdout(error).into()),
    })
}
