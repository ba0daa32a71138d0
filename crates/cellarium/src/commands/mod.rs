//! The commands. Each is a file with its `Args` and its `run`, and a line in the list below.

mod census;
mod classify;
mod completions;
mod convert;
mod hunt;
mod list;
mod merge;
mod render;
mod rule;
mod run;
mod script;
mod sweep;
mod view;

use cellarium_system::Memory;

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

    /// The most memory to use, such as 500M [default: half of what there is]
    #[arg(long, global = true, value_name = "SIZE", help_heading = "Resources")]
    memory: Option<Memory>,
}

/// Gives each module's `Args` a subcommand that calls its `run`.
macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        #[command(defer = true)]
        enum Command {
            $($variant(Box<$module::Args>),)*
        }

        impl Cli {
            /// Does what was asked.
            pub fn run(self) -> Outcome {
                crate::memory::limit(self.memory);
                match self.command {
                    $(Command::$variant(args) => $module::run(*args),)*
                }
            }
        }
    };
}

commands! {
    Run => run,
    Render => render,
    Classify => classify,
    Census => census,
    Merge => merge,
    Sweep => sweep,
    Hunt => hunt,
    Rule => rule,
    Convert => convert,
    Script => script,
    View => view,
    List => list,
    Completions => completions,
}
