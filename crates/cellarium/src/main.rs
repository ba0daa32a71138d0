//! The `cellarium` command.

mod arguments;
mod commands;
mod failure;
mod progress;
mod signals;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    signals::watch();
    failure::conclude(commands::Cli::parse().run())
}
