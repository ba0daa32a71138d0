//! The commands. Each is a file with its `Args` and its `run`, and a line in the list below.

mod census;
mod classify;
mod completions;
mod convert;
mod list;
mod merge;
mod render;
mod rule;
mod run;
mod script;
mod sweep;
mod view;

use crate::failure::Outcome;

const EXAMPLES: &str = "\
Examples:
  cellarium run acorn -g 5206
  cellarium render lwss -o lwss.gif
  cellarium classify collection/ --format csv
  cellarium census -r B36/S23 --soups 10000";

/// A fast cellular automaton toolkit for any rule
#[derive(clap::Parser)]
#[command(name = "cellarium", version, before_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Run(Box<run::Args>),
    Render(Box<render::Args>),
    Classify(Box<classify::Args>),
    Census(Box<census::Args>),
    Merge(Box<merge::Args>),
    Sweep(Box<sweep::Args>),
    Rule(Box<rule::Args>),
    Convert(Box<convert::Args>),
    Script(Box<script::Args>),
    View(Box<view::Args>),
    List(Box<list::Args>),
    Completions(Box<completions::Args>),
}

impl Cli {
    /// Does what was asked.
    pub fn run(self) -> Outcome {
        match self.command {
            Command::Run(args) => run::run(*args),
            Command::Render(args) => render::run(*args),
            Command::Classify(args) => classify::run(*args),
            Command::Census(args) => census::run(*args),
            Command::Merge(args) => merge::run(*args),
            Command::Sweep(args) => sweep::run(*args),
            Command::Rule(args) => rule::run(*args),
            Command::Convert(args) => convert::run(*args),
            Command::Script(args) => script::run(*args),
            Command::View(args) => view::run(*args),
            Command::List(args) => list::run(*args),
            Command::Completions(args) => completions::run(*args),
        }
    }
}
